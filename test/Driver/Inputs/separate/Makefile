# Self-checking programs, one for each way of linking device code. OURS and THEIRS are the compilers, ARCH the GPU's.
HERE := $(dir $(MAKEFILE_LIST))
VPATH = $(HERE) $(HERE)..
ARCH = native
FLAGS = -arch=$(ARCH) -Xcompiler -fPIC
LINK = -arch=$(ARCH) -cudart shared -o $@ $^

BY_US = ours.run we-call.run they-call.run archive.run twice.run launch.run launch-theirs.run partial.run \
        linked-by-them.run
BY_THEM = they-link.run they-link-mixed.run they-link-twice.run they-link-lto.run they-link-partial.run \
          linked-by-us.run
OPTIMISED = lto.run lto-mixed.run lto-twice.run lto-launch.run
all: $(BY_US) $(BY_THEM) $(OPTIMISED) ptx-only.run relinked.run from-ptx.run library.run

$(BY_US): ; $(OURS) $(LINK)
$(BY_THEM): ; $(THEIRS) $(LINK)
$(OPTIMISED): ; $(OURS) -dlto $(LINK)

ours.run they-link.run: caller.o callee.o
we-call.run they-link-mixed.run: caller.o callee.their.o
they-call.run: caller.their.o callee.o
archive.run: caller.o libcallee.a
twice.run they-link-twice.run: twice1.o twice2.o
launch.run: launch.o callee.o
launch-theirs.run: launch.their.o callee.o
partial.run they-link-partial.run: joined.o
linked-by-us.run: caller.their.o callee.o our-link.o
linked-by-them.run: caller.their.o callee.o their-link.o
lto.run they-link-lto.run: caller.lto.o callee.lto.o
lto-mixed.run: caller.their.o callee.lto.o
lto-twice.run: twice1.lto.o twice2.lto.o
lto-launch.run: launch.lto.o callee.lto.o

# The driver has to link these two from PTX.
ptx-only.run: caller.cu callee.cu ; $(OURS) -rdc=true -arch=compute_75 -cudart shared -o $@ $^
relinked.run: caller.cu callee.cu ; $(OURS) -rdc=true -arch=sm_75 -cudart shared -o $@ $^

from-ptx.run: caller.o callee.cu
	$(THEIRS) -dc $(FLAGS) -Dscale=unused $(word 2,$^) -o rest.o
	echo '__device__ int scale(int V) { return 10 * V; }' > scale.cu
	$(OURS) -rdc=true -ptx -arch=compute_75 scale.cu
	$(OURS) -dc $(FLAGS) scale.ptx
	$(OURS) -arch=$(ARCH) -cudart shared -o $@ caller.o rest.o scale.o

libprogram.so: caller.o callee.o ; $(OURS) -shared $(LINK)
library.run: libprogram.so ; $(OURS) -Xlinker -rpath=. $(LINK)

libcallee.a: callee.o ; $(OURS) -lib -o $@ $^
joined.o: caller.o callee.o ; $(OURS) -r -arch=$(ARCH) -o $@ $^
our-link.o: caller.their.o callee.o ; $(OURS) -dlink $(FLAGS) -o $@ $^
their-link.o: caller.their.o callee.o ; $(THEIRS) -dlink $(FLAGS) -o $@ $^
twice%.lto.o: twice.cu ; $(OURS) -dc -dlto $(FLAGS) -DVALUE=$* -o $@ $<
twice%.o: twice.cu ; $(OURS) -dc $(FLAGS) -DVALUE=$* -o $@ $<
%.their.o: %.cu ; $(THEIRS) -dc $(FLAGS) -o $@ $<
%.lto.o: %.cu ; $(OURS) -dc -dlto $(FLAGS) -o $@ $<
%.o: %.cu ; $(OURS) -dc $(FLAGS) -o $@ $<
