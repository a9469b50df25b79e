# The page of tables explains each of these words under the tables that use it.
Seeds: How many runs the row has. They differ only in their random numbers.
Verdicts: Each run's own judgement of itself, which its report explains. A run that diverged has nothing to measure.
Case: Case 1 is two cars at a crossing, Case 2 two cars that meet on a narrow road, and Case 3 two drones.
EMP: Epigraph multigrid physics-informed networks. They learn each player's cost and its safety from the Hamilton-Jacobi equations and from simulated plays.
EPIML: A baseline that learns from the epigraph form of the Hamilton-Jacobi equation alone.
EHPINN: A baseline that also learns from equilibria that a solver has found.
EPPO: A baseline that learns by reinforcement, with proximal policy optimisation on the epigraph form.
MADDPG: A baseline that learns by reinforcement, with an actor and a critic for each player.
SAL-DG: Networks that are trained on Pontryagin's conditions for a zero-sum game.
DDPG: A baseline that learns by reinforcement, with an actor and a critic.
TD3: A variant of DDPG with two critics.
Collisions: Plays that break a constraint, out of those from the test starts.
network: The trained network alone, which takes its controls straight from what it has learned.
look-ahead: A controller that simulates the network's play ahead, and changes the controls if that would collide. It can hide a bad network.
Cost ratio: The cost of the safe plays over that of a solver's equilibria from the same starts. It should be near 1.
Value: What the rest of the play costs a player at equilibrium.
ground truth: The open-loop equilibrium that a numerical solver finds from the same start.
MAE: Mean absolute error, against the ground truth.
MSE: Mean squared error.
PINN: A physics-informed neural network, which is trained to satisfy a differential equation.
multigrid: EMP's last stage, which corrects the networks on a coarse and a fine grid of times.
rollouts: Simulated plays of the current controller, from which EMP learns.
BVP: The boundary value problem of Pontryagin's conditions. Its solver gives the ground truth.
ilq: Iterative linear-quadratic games, a solver that repeatedly approximates the game.
Level set: A solver of the Hamilton-Jacobi equation on a grid of states.
gap: The room that is left before a constraint is broken.
Deviation: The standard deviation of a disturbance in every state's rate.
Payoff: The outcome of a zero-sum game, which one player minimises and the other maximises.
weno: A high-order scheme for the grid's derivatives. Upwind is the first-order one.
