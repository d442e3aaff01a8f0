"""usage: charts.py RESULTS.json FOLDER

Draws each chart whose cases are all in kex_bench's results, and leaves the others as they are.
"""

import json
import pathlib
import sys

try:
    import matplotlib.pyplot as plt
except ImportError:
    print("charts: Matplotlib is not installed, and none were drawn")
    sys.exit()

COLOURS = ["#1f6fb2", "#e69f00", "#8c8c8c"]

DEVICE = {
    "contiguous half": "contiguous/half",
    "contiguous float": "contiguous/float",
    "contiguous double": "contiguous/double",
    "1000 of 1024 columns, half": "1000_of_1024/half",
    "24 of 32 columns, float": "24_of_32/float",
    "640³ without halo, float": "cube_without_halo/float",
    "640³ without halo, half": "cube_without_halo/half",
    "LayoutRight to LayoutLeft": "right_to_left/float",
}
HOST = {
    "GELU, 16384 entries": "gelu/16384",
    "GELU, 2²⁶ entries": "gelu/2^26",
    "scale, 256 entries": "scale/256",
    "scale, 2²⁶ entries": "scale/2^26",
    "scale, 64³ without halo": "scale/cube_without_halo",
}
MANAGED = {
    "upload": "upload/512MiB",
    "download": "download/512MiB",
    "host and device in turn": "in_turn/512MiB",
    "create, fill, upload, destroy": "once/512MiB",
    "host changes 1%": "one_percent/512MiB",
    "halo step at 512³": "halo_step/512",
}


def bars(labels, series, title, unit, form):
    """Horizontal bars with their values: a group for each label, and a colour for each series."""
    figure, axes = plt.subplots(
        figsize=(8, 1.3 + len(labels) * (0.14 + 0.17 * len(series))), layout="constrained"
    )
    height = 0.82 / len(series)
    for index, (name, values) in enumerate(series.items()):
        places = [row - 0.41 + (index + 0.5) * height for row in range(len(labels))]
        drawn = axes.barh(places, values, height, label=name, color=COLOURS[index])
        axes.bar_label(drawn, fmt=form, padding=3, fontsize=8)
    axes.set_yticks(range(len(labels)), labels)
    axes.invert_yaxis()
    axes.margins(x=0.1, y=0.02)
    axes.set_xlabel(unit)
    axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(title)
    if len(series) > 1:
        figure.legend(loc="outside lower center", ncols=len(series), frameon=False)
    return figure


def device_chart(labels, runs):
    series = {
        name + note: [100 * run["copy"] / run[name] for run in runs]
        for name, note in (("Kex", ""), ("PyTorch", ", eager"), ("Kokkos", ", default policy"))
        if name in runs[0]
    }
    title = "y = 2.5 x on the GPU, 1 GiB per operand"
    return bars(labels, series, title, "% of a device-to-device copy's rate", "%.0f")


def speedups(labels, runs, peer, title, unit):
    figure = bars(labels, {"Kex": [run[peer] / run["Kex"] for run in runs]}, title, unit, "%.1f×")
    figure.axes[0].axvline(1, color="black", linewidth=0.8)
    return figure


def host_chart(labels, runs):
    title = "entrywise on floats on the CPU"
    return speedups(labels, runs, "Kokkos", title, "times as fast as a Kokkos loop")


def managed_chart(labels, runs):
    title = "Managed arrays on the GPU, 512 MiB unless stated"
    figure = speedups(labels, runs, "DualView", title, "times as fast as DualView")
    figure.axes[0].set_xscale("log")
    figure.axes[0].set_xlim(left=1)
    return figure


def main():
    with open(sys.argv[1], encoding="utf-8") as file:
        runs = {run["name"].split("/iterations")[0]: run for run in json.load(file)["benchmarks"]}
    # With text kept as text and no date or random ids, equal figures give equal files.
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "kex"})
    for group, cases, draw in (
        ("device", DEVICE, device_chart),
        ("host", HOST, host_chart),
        ("managed", MANAGED, managed_chart),
    ):
        chosen = [runs.get(f"{group}/{case}") for case in cases.values()]
        if all(chosen):
            path = pathlib.Path(sys.argv[2], f"{group}.svg")
            draw(list(cases), chosen).savefig(path, metadata={"Date": None, "Creator": None})
            print(f"drew {path}")


if __name__ == "__main__":
    main()
