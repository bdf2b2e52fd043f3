"""The experiment's check of routes over poses must find each fault that is planted."""

import importlib

import numpy as np
import pytest
from paths import ROOT

CELL = 0.01


@pytest.fixture
def faults(monkeypatch):
    """Of a 1.2 x 0.7 m body on a map of 6 x 6 m about the origin, with perhaps one small post."""
    monkeypatch.syspath_prepend(ROOT / "examples/experiments")
    checks = importlib.import_module("pose_checks")

    def find(poses, direction=1, radius=0.8, post=None, miss=(0, 0, 0)):
        poses, blocked = np.array(poses, float), np.zeros((600, 600), bool)
        if post is not None:
            column, row = np.floor(np.add(post, 3) / CELL).astype(int)
            blocked[row, column] = True
        walls = checks.Walls(blocked, CELL, np.array([-3, -3]))
        body, trip = checks.Body(-0.6, 0.6, 0.35, radius), [poses[0], poses[-1] + miss]
        return checks.faults(walls, body, np.array(trip), poses, np.full(len(poses), direction))

    return find


def arc(radius):
    headings = np.arange(0, 1, 0.09)
    return np.c_[radius * np.sin(headings), radius * (1 - np.cos(headings)), headings]


LINE = [(x, 0, 0) for x in np.arange(0, 1, 0.1)]
SPIN = [(0, 0, 0), (0, 0, 0.1)]


def test_sound_routes_have_no_fault(faults):
    assert faults(LINE, post=(0.5, 0.365)) == faults(arc(0.8)) == set()
    assert faults(arc(0.8)[::-1], direction=-1) == set()
    assert faults([(0, 0, 3.1), (0, 0, -3.1)], direction=0, radius=0) == set()


def test_contact_at_a_pose(faults):
    assert faults(LINE, post=(0.5, 0.345)) == faults(LINE, post=(0.45, 0)) == {"contact"}


def test_contact_only_between_poses(faults):
    """A corner swings through the first post, and just misses the second."""
    for pose in SPIN:
        assert faults([pose, pose], 0, 0, post=(0.575, 0.375)) == set()
    assert faults(SPIN, 0, 0, post=(0.575, 0.375)) == {"contact"}
    assert faults(SPIN, 0, 0, post=(0.595, 0.385)) == set()


@pytest.mark.parametrize("shift", [1.6, 10])
def test_leaving_the_map_is_contact(faults, shift):
    assert faults(np.add(LINE, (shift, 0, 0))) == {"contact"}


def test_sliding(faults):
    assert faults([(0, 0, 0), (0.05, 0.001, 0)]) == {"sliding"}
    assert faults(LINE, direction=-1) == faults(LINE, direction=0) == {"sliding"}


def test_tight_turns(faults):
    assert faults(arc(0.79)) == faults(SPIN, direction=0) == {"tight turn"}


def test_spacing(faults):
    assert faults(LINE[::2]) == faults([(0, 0, 0), (0, 0, 0.11)], 0, 0) == {"spacing"}


@pytest.mark.parametrize("miss", 1e-4 * np.eye(3))
def test_inexact_ends(faults, miss):
    assert faults(LINE, miss=miss) == {"ends"}
