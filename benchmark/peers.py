"""usage: peers.py RESULTS.json

Times NumPy and PyTorch on the cases in kex_bench's results, adds those times to the file, and sums
up the math cases.
"""

import importlib.util
import json
import statistics
import sys
import timeit

TRANSCENDENTAL = """cbrt pow hypot exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan
atan2 sinh cosh tanh asinh acosh atanh erf erfc erfinv sigmoid softplus gelu logaddexp""".split()
TARGETS = {"Kokkos": 8, "Eigen": 2, "NumPy": 1.4}


def median_seconds(run, number):
    run()
    return statistics.median(timeit.repeat(run, number=number, repeat=9)) / number


def time_numpy(name, element):
    """On arguments like those of forall/math.cpp. None if NumPy lacks the function."""
    import numpy

    function = getattr(numpy, name, None)
    if function is None:
        return None
    x = numpy.random.default_rng(1).uniform(0.1, 0.9, 16384)
    x = x.astype({"float": "f4", "double": "f8"}[element])
    arguments = (x + 1 if name == "acosh" else x, 1.5 - x)[: function.nin]
    out = numpy.empty_like(x)
    return median_seconds(lambda: function(*arguments, out=out), 100)


def report_math(results):
    has_numpy = importlib.util.find_spec("numpy")
    ratios = {peer: [] for peer in TARGETS}
    for (_, name, element), times in results:
        if name not in TRANSCENDENTAL:
            continue
        times["NumPy"] = has_numpy and time_numpy(name, element)
        for peer, values in ratios.items():
            if times.get(peer):
                values.append(times[peer] / times["Kex"])
    for peer, values in ratios.items():
        if values:
            print(
                f"math, geometric mean of {len(values)} transcendental cases: "
                f"{statistics.geometric_mean(values):.2f}x {peer} [target {TARGETS[peer]}]"
            )
        else:
            print(f"math: {peer} was not measured")


def torch_case(torch, case, element):
    """The case of forall/device.cpp, as one eager call."""
    dtype = getattr(torch, element)
    n = 2**30 // dtype.itemsize
    side = 16384
    y, x = (torch.rand(n + 1, dtype=dtype, device="cuda") for _ in range(2))
    if case.startswith("broadcast"):
        y, x = y[:n].view(side, side), x[:n].view(side, side)
        line = x[0].clone().view((1, side) if case.endswith("row") else (side, 1))
        return lambda: torch.add(x, line, out=y)
    if case == "right_to_left":
        y, x = y[:n].view(side, side).t(), x[:n].view(side, side)
    elif case == "input_offset":
        y, x = y[:n], x[1:]
    else:
        cut = {
            "contiguous": lambda a: a[:n],
            "1000_of_1024": lambda a: a[:n].view(-1, 1024)[:, :1000],
            "24_of_32": lambda a: a[:n].view(-1, 32)[:, :24],
            "both_offset": lambda a: a[1:],
            "cube": lambda a: a[: 640**3].view(640, 640, 640),
            "cube_without_halo": lambda a: a[: 640**3].view(640, 640, 640)[1:-1, 1:-1, 1:-1],
            "launch": lambda a: a[:1024],
        }[case]
        y, x = cut(y), cut(x)
    return lambda: torch.mul(x, 2.5, out=y)


def report_device(results):
    if not importlib.util.find_spec("torch"):
        print("device: PyTorch is not installed, and was not measured")
        return
    import torch

    for (_, case, element), times in results:
        call = torch_case(torch, case, element)
        calls = 500 if case == "launch" else 8

        def batch():
            for _ in range(calls):
                call()
            torch.cuda.synchronize()

        times["PyTorch"] = median_seconds(batch, 1) / calls
        print(f"{f'device/{case}/{element}':48} {times['PyTorch'] / times['Kex']:.3f}x PyTorch")


def main():
    with open(sys.argv[1], encoding="utf-8") as file:
        document = json.load(file)
    results = [(run["name"].split("/")[:3], run) for run in document["benchmarks"]]
    for group, report in (("math", report_math), ("device", report_device)):
        if chosen := [result for result in results if result[0][0] == group]:
            report(chosen)
    with open(sys.argv[1], "w", encoding="utf-8") as file:
        json.dump(document, file, indent=2)


if __name__ == "__main__":
    main()
