"""Seeded simulated annotators."""

from crowdagg_core.simulation.crowd import KINDS, PRESETS, Crowd, Simulation, simulate

__all__ = ["KINDS", "PRESETS", "Crowd", "Simulation", "simulate"]
