// The room in which BOLT puts the code that it moves. Without it BOLT adds a
// segment, and GNU strip then breaks the program.

asm(R"(
  .pushsection .room, "axR", @progbits
  .globl __bolt_reserved_start, __bolt_reserved_end
  .balign 4096
__bolt_reserved_start:
  .zero 32 << 20
__bolt_reserved_end:
  .popsection
)");
