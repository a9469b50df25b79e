"""Plays Case 1 against a driver who holds its speed, and plots the play.

Usage: scripts/python examples/python/plot_play.py [RUN]
"""

import sys

import emp
import matplotlib.pyplot as plt
import numpy as np

run = emp.load(sys.argv[1]) if len(sys.argv) > 1 else emp.train("case1", verbose=True)
controller = run.controller(seat=0)
world = run.env(seat=0, opponent="constant")

observation, info = world.reset(options={"start": [16, 20, 18, 22]})
rows = []
is_over = False
while not is_over:
    state, time = observation[:-1], observation[-1]
    decision = controller.act(time, state)
    observation, _, is_over, _, info = world.step(decision.controls[:1])
    rows.append([time, *info["controls"], info["gaps"].min()])

times, own, other, gaps = np.transpose(rows)
figure, (top, bottom) = plt.subplots(2, sharex=True)
top.plot(times, own, label="the controller")
top.plot(times, other, label="the other driver")
top.set(ylabel="acceleration, m/s²")
top.legend()
bottom.plot(times, gaps)
bottom.axhline(0, color="red")
bottom.set(xlabel="time, s", ylabel="gap, m")
figure.savefig("play.png")
print(f"Wrote play.png. The least gap was {gaps.min():.2f} m.")
