"""Run by python_test.cpp, beside the modules that it generates."""
import gc
import threading
import time

import numpy as np
import pyopencl as cl
import pyopencl.array as arrays
import pytest
from pyopencl import cltypes

import clpc
import names
import pictures
import sized
import typed


@pytest.fixture(scope="module")
def queue():
    return cl.CommandQueue(cl.create_some_context(interactive=False))


@pytest.fixture(scope="module")
def program(queue):
    return typed.Program(queue)


def test_numbers_are_converted(queue, program):
    out = arrays.zeros(queue, 10, np.int64)
    program.scalars(queue, 1, out, -128, 255, np.int64(-3), 4, True, 2**32 - 1, -2**63, 2**62,
                    np.int32(3), np.float32(0.25))
    assert out.get().tolist() == [-128, 255, -3, 4, 1, 2**32 - 1, -2**63, 2**62, 12, 1]


def test_vectors_are_sequences_or_pyopencls(queue, program):
    out = arrays.zeros(queue, 3, cltypes.float3)
    program.vectors(queue, 1, out, (1, 2, -3), cltypes.make_float3(4, 5, 6), np.array([0, 7]),
                    [0, 0, 0, 8], range(16))
    assert [each.tolist()[:3] for each in out.get()] == [(1, 2, -3), (4, 5, 6), (7, 8, 15)]


def test_rows_of_four_are_vectors_of_four(queue, program):
    out = arrays.zeros(queue, (4, 4), np.uint32)
    program.where(queue, (2, 2), out, local_size=[2, 1], global_offset=(10, 20))
    assert out.get().tolist() == [[10, 20, 2, 2], [11, 20, 2, 2], [10, 21, 2, 2], [11, 21, 2, 2]]


def test_structs_unions_and_enums(queue, program):
    particle, wide, word, packed = (
        np.zeros((), each) for each in (typed.Particle, typed.Wide, typed.Word, typed.Packed))
    particle["position"]["z"], particle["id"] = 3, 4
    wide["large"], wide["small_one"] = 20, 1
    word["bytes"][3] = 9
    packed["tag"], packed["value"], packed["far_one"] = 1, 20, 300
    out = arrays.zeros(queue, 5, np.int64)
    program.records(queue, 1, out, particle, wide[()], typed.Mode.FAST, word, packed)
    assert out.get().tolist() == [7, 21, typed.Mode.FAST, 9, 321]


def test_halves_buffers_local_memory_and_null(queue, program):
    halves = arrays.to_device(queue, np.array([0.5, 3], np.float16))
    program.halves(queue, 2, halves, halves)
    assert halves.get().tolist() == [1, 6]

    source = cl.Buffer(queue.context, cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR,
                       hostbuf=np.arange(4, dtype=np.int32))
    for scratch in (4, cl.LocalMemory(16)):
        rows = arrays.zeros(queue, (2, 2), np.int32)
        program.reverse(queue, 4, source, scratch, rows, local_size=4)
        assert rows.get().tolist() == [[3, 2], [1, 0]]
    program.is_null(queue, 1, rows, None)
    assert rows.get()[0, 0] == 1
    program.add_int(queue, 0, arrays.empty(queue, 0, np.int32), 1).wait()


def test_shared_virtual_memory(queue, program):
    values = cl.csvm_empty(queue.context, 2, np.int32)
    with cl.SVM(values).map_rw(queue) as mapped:
        mapped[:] = 1
    program.add_int(queue, 2, cl.SVM(values), 5)
    with cl.SVM(values).map_ro(queue) as mapped:
        assert mapped.tolist() == [6, 6]
    with pytest.raises(TypeError, match="'values'"):
        program.add_float(queue, 2, cl.SVM(values), 5)


def test_images_and_samplers(queue):
    pixels = np.arange(16, dtype=np.float32).reshape(2, 2, 4)
    source = cl.image_from_array(queue.context, pixels, 4)
    out = cl.image_from_array(queue.context, pixels, 4, mode="w")
    sampler = cl.Sampler(queue.context, False, cl.addressing_mode.NONE, cl.filter_mode.NEAREST)
    program = pictures.Program(queue)
    program.brighten(queue, (2, 2), source, sampler, out)
    result = np.empty_like(pixels)
    cl.enqueue_copy(queue, result, out, origin=(0, 0), region=(2, 2))
    assert (result == 2 * pixels).all()
    with pytest.raises(clpc.Error, match="'out'.*READ_ONLY"):
        program.brighten(queue, (2, 2), source, sampler, source)
    with pytest.raises(TypeError, match="'sampler'"):
        program.brighten(queue, (2, 2), source, out, out)


def test_launches_wait_for_events_and_for_arrays(queue, program):
    values = arrays.to_device(queue, np.zeros(1, np.int32))
    gate = cl.UserEvent(queue.context)
    first, second = cl.CommandQueue(queue.context), cl.CommandQueue(queue.context)
    program.add_int(first, 1, values, 1, wait_for=[gate])
    for _ in range(30):
        last = program.add_int(second, 1, values, 10)
    second.flush()
    time.sleep(0.2)
    assert last.command_execution_status != cl.command_execution_status.COMPLETE
    gate.set_status(cl.command_execution_status.COMPLETE)
    first.flush()
    assert values.get()[0] == 301


def test_mistakes_name_the_parameter(queue, program):
    ints = arrays.zeros(queue, 4, np.int32)
    floats = arrays.zeros(queue, 4, np.float32)
    vectors = arrays.zeros(queue, 3, cltypes.float3)
    foreign = arrays.zeros(cl.CommandQueue(cl.Context([queue.device])), 4, np.int32)
    rest = ((0, 0, 0), (0, 0), [0] * 4, [0] * 16)
    for error, text, kernel, arguments in [
        (TypeError, "'values'.*int32, not of float32", program.add_int, (floats, 1)),
        (TypeError, "'values'.*'ndarray'", program.add_int, (ints.get(), 1)),
        (ValueError, "'values'.*slice", program.add_int, (ints[1:], 1)),
        (ValueError, "'values'.*slice", program.add_int, (ints[::2], 1)),
        (clpc.Error, "'values'.*another context", program.add_int, (foreign, 1)),
        (TypeError, "'amount'", program.add_int, (ints,)),
        (TypeError, "'amount'.*'float'", program.add_int, (ints, 1.5)),
        (TypeError, "'amount'.*'str'", program.add_float, (floats, "1")),
        (OverflowError, "'amount'.*2147483648 does not fit int", program.add_int, (ints, 2**31)),
        (OverflowError, "'amount'.*-1 does not fit", program.add_uint, (ints.view("u4"), -1)),
        (OverflowError, "'amount'.*does not fit float", program.add_float, (floats, 1e39)),
        (ValueError, "'a'.*3 numbers, not 2", program.vectors, (vectors, (1, 2), *rest)),
        (OverflowError, "'a'.*200", program.vectors, (vectors, (1, 2, 200), *rest)),
        (TypeError, "'a'", program.vectors, (vectors, cltypes.make_int3(1, 2, 3), *rest)),
        (TypeError, "'out'", program.where, (ints.view("u4").reshape(2, 2),)),
        (OverflowError, "'scratch'", program.reverse, (ints, -1, ints)),
    ]:
        with pytest.raises(error, match=text):
            kernel(queue, 1, *arguments)
    for size, options in [(-1, {}), ((), {}), (4, {"local_size": (2, 2)}), (1.0, {})]:
        with pytest.raises(ValueError, match="global_size"):
            program.add_int(queue, size, ints, 1, **options)
    assert ints.get().tolist() == [0] * 4


def test_variants(queue):
    for kind, step, options, dtype, expected in [
        (sized.Program, sized.Step, "", np.float32, 3),
        (sized.T_int, sized.Step_T_int, "-DSTEP=2", np.int32, 6),
    ]:
        values = arrays.zeros(queue, 1, dtype)
        kind(queue, options).add(queue, 1, values, np.array((0, 3), step))
        assert values.get()[0] == expected
    with pytest.raises(clpc.Error, match="other signatures"):
        sized.Program(queue, "-DT=int")


def test_keywords_and_comments(queue):
    program = names.Program(queue)
    out = arrays.zeros(queue, 3, np.int32)
    value = np.array(((1, 2, 3, 4), names.Kind.final), names.Program_)
    assert value["Program"]["naïve"] == 4 and value["Program"]["lambda"] == 1
    program.import_(queue, 1, out, from_=1, queue_=2, range=3, x__after=4, package=5, Type=value,
                    wait_for_=names.Kind.x_hidden_)
    assert out.get().tolist() == [15, 10, -3]
    program.image_(queue, 1, out)
    program.close(queue, 1).wait()
    assert out.get()[0] == 7
    assert 'Ends """ a docstring' in names.Program.import_.__doc__
    assert program.has_kernel("import") and not program.has_kernel("export")


def test_threads_share_a_program_and_it_may_go_before_its_launches_end(queue):
    program = typed.Program(queue)
    sums = [arrays.zeros(queue, 1, np.int32) for _ in range(4)]

    def work(launch, number):
        own = cl.CommandQueue(queue.context)
        for _ in range(200):
            launch(own, 1, sums[number], number)
        own.flush()

    threads = [threading.Thread(target=work, args=(program.add_int, each)) for each in range(4)]
    assert "add_int" in program.native().get_info(cl.program_info.KERNEL_NAMES)
    for thread in threads:
        thread.start()
    del program
    for thread in threads:
        thread.join()
    gc.collect()
    assert [each.get()[0] for each in sums] == [0, 200, 400, 600]
