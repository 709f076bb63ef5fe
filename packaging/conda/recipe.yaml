# Packages a release for conda. With the tarball from scripts/release:
#   CLPC_TARBALL=$PWD/clpc-0.1.0-linux-x86_64.tar.xz rattler-build build --recipe packaging/conda
package:
  name: clpc
  version: 0.1.0

source:
  path: ${{ env.get("CLPC_TARBALL") }}

build:
  script: cp -a bin include lib share "$PREFIX"
  dynamic_linking:
    binary_relocation: false

requirements:
  run:
    - __glibc >=2.17

tests:
  - script:
      - echo 'kernel void k(global float* x) { *x = exp(*x); }' > k.cl
      - clpc k.cl -t spirv,nvidia:sm_90,amd:gfx1100 -o k.hpp

about:
  summary: An offline build system for OpenCL kernels
  license_file: share/licenses/
