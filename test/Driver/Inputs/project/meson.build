project('shared', 'cuda')
callee = shared_library('callee', '../callee.cu')
executable('kernel', '../kernel.cu', link_with: callee)
