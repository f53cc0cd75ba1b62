from argparse import ArgumentParser

from claimline.system.devices import DEVICE_VARIABLE, DEVICES


def add_device_option(parser: ArgumentParser) -> None:
    purpose = f"where the models run; default: {DEVICE_VARIABLE}, or else a GPU that works, or else the CPU"
    parser.add_argument("--device", choices=DEVICES, default="auto", help=purpose)
