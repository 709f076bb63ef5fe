#pragma once

namespace clpc::layer {

/// The functions of extensions that take no program, without their "cl". They are those of Khronos'
/// registry, less Direct3D's, and those that PoCL's, Intel's and NVIDIA's drivers add. Some take a
/// kernel, which is always the driver's own.
inline constexpr const char* harmless_functions =
    "AddCommentINTEL CancelCommandsIMG CommandBarrierWithWaitListKHR CommandCopyBufferKHR "
    "CommandCopyBufferRectKHR CommandCopyBufferToImageKHR CommandCopyImageKHR "
    "CommandCopyImageToBufferKHR CommandFillBufferKHR CommandFillImageKHR CommandReadBufferPOCL "
    "CommandReadBufferRectPOCL CommandReadImagePOCL CommandSVMMemFillKHR CommandSVMMemcpyKHR "
    "CommandSVMMemcpyPOCL CommandSVMMemcpyRectPOCL CommandSVMMemfillPOCL "
    "CommandSVMMemfillRectPOCL CommandWriteBufferPOCL CommandWriteBufferRectPOCL "
    "CommandWriteImagePOCL CreateAcceleratorINTEL CreateBufferNV CreateBufferWithPropertiesINTEL "
    "CreateCommandBufferKHR CreateCommandQueueWithPropertiesKHR CreateFromVA_APIMediaSurfaceINTEL "
    "CreateImageWithPropertiesINTEL CreatePerfCountersCommandQueueINTEL CreatePipeINTEL "
    "CreateSemaphoreWithPropertiesKHR DeviceMemAllocINTEL EnqueueAcquireExternalMemObjectsKHR "
    "EnqueueAcquireGrallocObjectsIMG EnqueueAcquireVA_APIMediaSurfacesINTEL "
    "EnqueueCommandBufferKHR EnqueueGenerateMipmapIMG EnqueueMemAdviseINTEL EnqueueMemFillINTEL "
    "EnqueueMemcpyINTEL EnqueueMemsetINTEL EnqueueMigrateMemINTEL EnqueueMigrateMemObjectEXT "
    "EnqueueNDCountKernelINTEL EnqueueReleaseExternalMemObjectsKHR "
    "EnqueueReleaseGrallocObjectsIMG EnqueueReleaseVA_APIMediaSurfacesINTEL EnqueueSVMFreeARM "
    "EnqueueSVMMapARM EnqueueSVMMemFillARM EnqueueSVMMemFillRectPOCL EnqueueSVMMemcpyARM "
    "EnqueueSVMMemcpyRectPOCL EnqueueSVMUnmapARM EnqueueSignalSemaphoresKHR "
    "EnqueueVerifyMemoryINTEL EnqueueWaitSemaphoresKHR FinalizeCommandBufferKHR "
    "GetAcceleratorInfoINTEL GetCommandBufferInfoKHR GetDeviceIDsFromVA_APIMediaAdapterINTEL "
    "GetDeviceImageInfoQCOM GetICDLoaderInfoOCLICD GetImageRequirementsInfoEXT "
    "GetKernelMaxConcurrentWorkGroupCountINTEL GetKernelSuggestedLocalWorkSize "
    "GetKernelSuggestedLocalWorkSizeINTEL GetKernelSuggestedLocalWorkSizeKHR GetMemAllocInfoINTEL "
    "GetMutableCommandInfoKHR GetSVMPointerInfoKHR GetSVMSuggestedTypeIndexKHR "
    "GetSemaphoreHandleForTypeKHR GetSemaphoreInfoKHR GetSupportedGLTextureFormatsINTEL "
    "GetSupportedVA_APIMediaSurfaceFormatsINTEL HostMemAllocINTEL IcdGetPlatformIDsKHR "
    "IcdSetPlatformDispatchDataKHR ImportMemoryARM LogMessagesToStderrAPPLE "
    "LogMessagesToStdoutAPPLE LogMessagesToSystemLogAPPLE MemBlockingFreeINTEL MemFreeINTEL "
    "ReImportSemaphoreSyncFdKHR ReleaseAcceleratorINTEL ReleaseCommandBufferKHR "
    "ReleaseSemaphoreKHR RemapCommandBufferKHR RetainAcceleratorINTEL RetainCommandBufferKHR "
    "RetainSemaphoreKHR SVMAllocARM SVMAllocWithPropertiesKHR SVMFreeARM SVMFreeWithPropertiesKHR "
    "SetContentSizeBufferPoCL SetKernelArgDevicePointerEXT SetKernelArgMemPointerINTEL "
    "SetKernelArgSVMPointerARM SetKernelExecInfoARM SetMemObjectDestructorAPPLE SetPerfHintQCOM "
    "SetPerformanceConfigurationINTEL SharedMemAllocINTEL TerminateContextKHR "
    "UpdateMutableCommandsKHR ";

}  // namespace clpc::layer
