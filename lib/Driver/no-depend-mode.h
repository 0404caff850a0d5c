// Nothing includes this file, but spancc's make rules say that every CUDA
// source does. ccache finds __TIME__ here and stops trusting its depend mode,
// which would not notice architectures from the environment or a changed ptxas.
