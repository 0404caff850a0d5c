VPATH = $(dir $(MAKEFILE_LIST))..
caller: caller.o callee.o
	$(NVCC) -o $@ $^
%.o: %.cu
	$(NVCC) -dc -O2 -MMD -o $@ $<
