import shutil

import pytest
import torch
import xgboost
from tables import blobs

from skewlab.data.errors import Refusal
from skewlab.models import StructClassNet, XGBoost, devices, image_network
from skewlab.models.devices import resolve_device, working_gpus


@pytest.fixture
def cards(monkeypatch):
    """Stand in for a machine with GPUs; each argument is one card's fault, or nothing."""

    def cards(*faults):
        monkeypatch.setattr(torch.cuda, "device_count", lambda: len(faults))
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
        monkeypatch.setattr(devices, "_trial_fault", lambda name: faults[int(name.partition(":")[2] or 0)])

    return cards


@pytest.mark.parametrize(
    ("faults", "chosen", "working"),
    [
        ((), "cpu", []),
        (("", ""), "cuda", ["cuda:0", "cuda:1"]),
        (("is too old",), "cpu", []),
        (("is too old", "", ""), "cuda:1", ["cuda:1", "cuda:2"]),
    ],
)
def test_auto_takes_only_a_device_that_works(cards, faults, chosen, working):
    cards(*faults)
    assert (resolve_device("auto"), working_gpus()) == (chosen, working)


@pytest.mark.parametrize(("name", "message"), [("gpu", "no device"), ("cuda:9", "is not there"), ("cuda", "too old")])
def test_a_named_device_that_does_not_work_is_refused(cards, name, message):
    cards("is too old")
    with pytest.raises(Refusal, match=message):
        resolve_device(name)


def test_a_card_that_is_listed_but_runs_no_kernel_is_found_out(monkeypatch):
    def no_kernel(*shape, device):
        raise RuntimeError("CUDA error: no kernel image is available\nmore lines")

    monkeypatch.setattr(torch, "ones", no_kernel)
    assert devices._trial_fault.__wrapped__("cuda").endswith("(CUDA error: no kernel image is available)")


def test_with_the_memory_format_of_mps_batch_norm_sees_no_channels_last(monkeypatch):
    of_mps, seen = image_network.memory_format(torch.device("mps")), []
    monkeypatch.setattr(image_network, "memory_format", lambda device: of_mps)
    batch_norm = torch.nn.functional.batch_norm
    monkeypatch.setattr(
        torch.nn.functional,
        "batch_norm",
        lambda images, *rest: seen.append(images.is_contiguous()) or batch_norm(images, *rest),
    )
    StructClassNet(widths=[4] * 7, epochs=1, device="cpu").fit(*blobs((40, 20), features=17))
    assert seen and all(seen)


def test_training_works_after_the_user_has_set_fp32_precision():
    convolutions = torch.backends.cudnn.conv
    before, convolutions.fp32_precision = convolutions.fp32_precision, "ieee"
    try:
        StructClassNet(widths=[4] * 7, epochs=1).fit(*blobs((40, 20)))
        assert convolutions.fp32_precision == "ieee"
    finally:
        convolutions.fp32_precision = before


@pytest.mark.parametrize(
    ("asked", "cells", "built", "works", "used"),
    [
        ("auto", 10**4, True, True, "cpu"),
        ("auto", 10**8, True, True, "cuda"),
        ("auto", 10**8, False, True, "cpu"),
        ("auto", 10**8, True, False, "cpu"),
        ("cuda:1", 10, True, True, "cuda:1"),
        ("cpu", 10**8, True, True, "cpu"),
        ("mps", 10**8, True, True, "cpu"),
    ],
)
def test_xgboost_takes_a_gpu_for_a_large_table_if_its_build_can(monkeypatch, asked, cells, built, works, used):
    monkeypatch.setattr(xgboost, "build_info", lambda: {"USE_CUDA": built})
    monkeypatch.setattr("skewlab.models.xgboost._trains_on", lambda gpu: works)
    assert XGBoost(device=asked).training_device(cells) == used


@pytest.mark.skipif(shutil.which("nvidia-smi") is not None, reason="this machine has a GPU")
def test_xgboost_is_not_said_to_train_on_a_gpu_that_is_not_there():
    assert XGBoost(device="cuda").training_device(10**8) == "cpu"
