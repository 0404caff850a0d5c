// Nothing includes this file, but spancc says that every CUDA source does.
// ccache finds __TIME__ here and stops trusting its direct mode, which would
// not notice architectures from the environment or a changed ptxas.
