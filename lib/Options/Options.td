// Every option that spancc knows. --help and docs/options.md are made from it.
//
// The name of a value is also its type: {a|b} is one of those words, <number>
// is a number, and one that ends in ",..." is a list that may be repeated.

include "llvm/Option/OptParser.td"

/// gcc reads the option in the same way, so it does not mark a command as one
/// written for nvcc.
def SharedWithGCC : OptionFlag;

def NeverSuggested : OptionVisibility;

class AliasOf<string name> : Alias<!cast<Option>(name)>;

multiclass Switch<string long, string short, string help> {
  def NAME : Flag<["--"], long>, HelpText<help>;
  def _short : Flag<["-"], short>, AliasOf<NAME>;
}

multiclass LongValued<string long, string short, string value, string help> {
  def NAME : Separate<["--"], long>, MetaVarName<value>, HelpText<help>;
  def _eq : Joined<["--"], long # "=">, AliasOf<NAME>;
  def _short_eq : Joined<["-"], short # "=">, AliasOf<NAME>;
}

multiclass Valued<string long, string short, string value, string help>
    : LongValued<long, short, value, help> {
  def _short : Separate<["-"], short>, AliasOf<NAME>;
}

/// As Valued, and the value may touch the short name: -Idir.
multiclass Attached<string long, string short, string value, string help>
    : LongValued<long, short, value, help> {
  def _short : JoinedOrSeparate<["-"], short>, AliasOf<NAME>;
}

defvar Boolean = "{true|false}";

def Phases : OptionGroup<"phases">, HelpText<"What to make">;
let Group = Phases in {
let Flags = [SharedWithGCC] in {
defm preprocess : Switch<"preprocess", "E", "Preprocess; a CUDA source as its newest architecture sees it">;
defm deps : Switch<"generate-dependencies", "M", "Write a make rule for each source">;
defm user_deps : Switch<"generate-nonsystem-dependencies", "MM", "As -M, without system headers">;
defm deps_with_compile : Switch<"generate-dependencies-with-compile", "MD", "Write the make rule while compiling">;
defm user_deps_with_compile : Switch<"generate-nonsystem-dependencies-with-compile", "MMD", "As -MD, without system headers">;
defm compile : Switch<"compile", "c", "Make an object of each source">;
defm shared : Switch<"shared", "shared", "Link a shared library">;
defm relocatable_link : Switch<"relocatable-link", "r", "Link objects, and their device code, into one relocatable object">;
}
defm ptx : Switch<"ptx", "ptx", "Make PTX of each source">;
defm cubin : Switch<"cubin", "cubin", "Make a cubin of each source">;
defm fatbin : Switch<"fatbin", "fatbin", "Make a fat binary of each source">;
defm device_c : Switch<"device-c", "dc", "As -c -rdc=true">;
defm device_w : Switch<"device-w", "dw", "As -c -rdc=false">;
defm device_link : Switch<"device-link", "dlink", "Link relocatable device code into an object for the host linker">;
defm link : Switch<"link", "link", "Compile and link, which is the default">;
defm lib : Switch<"lib", "lib", "Compile and add the objects to an archive">;
defm run : Switch<"run", "run", "Compile, link and run; or run the one program given">;
defm run_args : Valued<"run-args", "run-args", "<argument>,...", "The arguments for --run">;
}

def Files : OptionGroup<"files">, HelpText<"Files and folders">;
let Group = Files in {
let Flags = [SharedWithGCC] in {
defm output : Valued<"output-file", "o", "<file>", "Name the output">;
defm language : Valued<"x", "x", "{c|c++|cu}", "The language of every source, whatever its suffix">;
defm pre_include : Valued<"pre-include", "include", "<file>,...", "Include a header before the source">;
defm define : Attached<"define-macro", "D", "<macro>,...", "Define a macro">;
defm undefine : Attached<"undefine-macro", "U", "<macro>,...", "Undefine a macro">;
defm include_path : Attached<"include-path", "I", "<folder>,...", "Search a folder for headers">;
defm system_include : Valued<"system-include", "isystem", "<folder>,...", "Search a folder for system headers">;
defm library : Attached<"library", "l", "<name>,...", "Link a library">;
defm library_path : Attached<"library-path", "L", "<folder>,...", "Search a folder for libraries">;
defm deps_output : Valued<"dependency-output", "MF", "<file>", "Name the file of make rules">;
defm deps_target : Valued<"dependency-target-name", "MT", "<target>", "Name the target of the make rule">;
defm deps_phony : Switch<"generate-dependency-targets", "MP", "Add an empty rule for each header">;
}
defm output_dir : Valued<"output-directory", "odir", "<folder>", "Where outputs with default names go">;
defm options_file : Valued<"options-file", "optf", "<file>,...", "Read more options from a file; @file does the same">;
defm ccbin : Valued<"compiler-bindir", "ccbin", "<path>", "The host compiler, or its folder">;
defm archiver : Valued<"archiver-binary", "arbin", "<path>", "The archiver for --lib">;
defm libdevice_dir : Valued<"libdevice-directory", "ldir", "<folder>", "The folder of libdevice.10.bc">;
defm target_dir : Valued<"target-directory", "target-dir", "{x86_64-linux}", "The host platform; spancc does not cross-compile">;
}

def Host : OptionGroup<"host">, HelpText<"The language and host code">;
let Group = Host in {
let Flags = [SharedWithGCC] in {
defm std : Valued<"std", "std", "{c++03|c++11|c++14|c++17|c++20}", "The C++ standard">;
defm optimize : Attached<"optimize", "O", "<number>", "The optimisation level of host code">;
defm debug : Switch<"debug", "g", "Debug information for host code">;
defm profile : Switch<"profile", "pg", "Instrument host code for gprof">;
defm template_depth : Valued<"ftemplate-depth", "ftemplate-depth", "<number>", "The deepest template instantiation">;
defm template_backtrace : Valued<"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", "<number>", "The most instantiation notes per diagnostic">;
defm random_seed : Valued<"frandom-seed", "frandom-seed", "<seed>", "Passed to the host compiler; spancc's own output is always reproducible">;
}
defm no_exceptions : Switch<"no-exceptions", "noeh", "Compile host code without exceptions">;
defm relaxed_constexpr : Switch<"expt-relaxed-constexpr", "expt-relaxed-constexpr", "Let host and device code call each other's constexpr functions">;
defm extended_lambda : Switch<"extended-lambda", "extended-lambda", "Allow __host__ and __device__ on lambdas">;
defm expt_extended_lambda : Switch<"expt-extended-lambda", "expt-extended-lambda", "As --extended-lambda">;
defm default_stream : Valued<"default-stream", "default-stream", "{legacy|null|per-thread}", "The stream that work goes to when it names none">;
defm static_stubs : Valued<"static-global-template-stub", "static-global-template-stub", Boolean, "Without -rdc, give the stubs of kernel templates internal linkage">;
defm hidden_entities : Valued<"device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", Boolean, "Give kernels and device variables hidden visibility">;
}

def Device : OptionGroup<"device">, HelpText<"Device code">;
let Group = Device in {
defm arch : Valued<"gpu-architecture", "arch", "<arch>", "The architecture to compile for, or all, all-major, native, torch or a list">;
defm gpu_code : Valued<"gpu-code", "code", "<code>,...", "The images to make from -arch">;
defm gencode : Valued<"generate-code", "gencode", "arch=<arch>,code=<code>,...", "One -arch with its -code">;
defm rdc : Valued<"relocatable-device-code", "rdc", Boolean, "Make device code that needs a device link">;
defm extensible : Switch<"extensible-whole-program", "ewp", "Allow calls to the device runtime, by making relocatable code">;
defm dlto : Switch<"dlink-time-opt", "dlto", "Store IR when compiling; optimise it as one program in the device link">;
defm lto : Switch<"lto", "lto", "As -dlto">;
defm device_debug : Switch<"device-debug", "G", "Debug information for device code, unoptimised unless -dopt is given">;
defm line_info : Switch<"generate-line-info", "lineinfo", "Line numbers for device code">;
defm dopt : Valued<"dopt", "dopt", "{on}", "Optimise device code under -G, keeping line numbers">;
defm fast_compile : Valued<"Ofast-compile", "Ofc", "{0|min|mid|max}", "Let ptxas optimise less">;
defm entries : Valued<"entries", "e", "<kernel>,...", "Generate code for these kernels alone">;
defm max_registers : Valued<"maxrregcount", "maxrregcount", "<number>", "The most registers per thread">;
defm fast_math : Switch<"use_fast_math", "use_fast_math", "Approximate functions, with --ftz=true --prec-div=false --prec-sqrt=false">;
defm ftz : Valued<"ftz", "ftz", Boolean, "Flush single-precision denormals to zero">;
defm prec_div : Valued<"prec-div", "prec-div", Boolean, "IEEE single-precision division">;
defm prec_sqrt : Valued<"prec-sqrt", "prec-sqrt", Boolean, "IEEE single-precision square root">;
defm fmad : Valued<"fmad", "fmad", Boolean, "Fuse multiplications and additions">;
defm restrict : Switch<"restrict", "restrict", "Take every pointer parameter of a kernel as __restrict__">;
defm keep_device_functions : Switch<"keep-device-functions", "keep-device-functions", "Keep unused external __device__ functions">;
defm tools_patch : Switch<"compile-as-tools-patch", "astoolspatch", "Assemble patch code for CUDA's tools">;
defm stack_protector : Valued<"device-stack-protector", "device-stack-protector", Boolean, "Let ptxas add stack canaries">;
defm sanitize : Valued<"sanitize", "sanitize", "<tool>", "Let ptxas instrument the code for compute-sanitizer">;
defm compress_mode : Valued<"compress-mode", "compress-mode", "{default|size|speed|balance|none}", "How the fat binary is compressed">;
defm no_compress : Switch<"no-compress", "no-compress", "As --compress-mode none">;
}

def Linking : OptionGroup<"linking">, HelpText<"Linking">;
let Group = Linking in {
defm cudart : Valued<"cudart", "cudart", "{none|shared|static|lazy}", "The CUDA runtime to link; lazy loads CUDA's libraries on first use">;
defm cudadevrt : Valued<"cudadevrt", "cudadevrt", "{none|static}", "The device runtime to link">;
defm no_device_link : Switch<"no-device-link", "nodlink", "Skip the device link">;
defm linker_script : Valued<"host-linker-script", "hls", "{use-lcs|gen-lcs}", "Use or write nvlink's linker script for very large device code">;
defm augment_script : Switch<"augment-host-linker-script", "aug-hls", "Make that script an addition to another">;
}

def Tools : OptionGroup<"tools">, HelpText<"Options for other tools">;
let Group = Tools in {
let Flags = [SharedWithGCC] in
defm Xlinker : Valued<"linker-options", "Xlinker", "<option>,...", "For the host linker">;
defm Xcompiler : Valued<"compiler-options", "Xcompiler", "<option>,...", "For the host compiler; translated for the passes over CUDA sources">;
defm Xarchive : Valued<"archive-options", "Xarchive", "<option>,...", "For the archiver">;
defm Xptxas : Valued<"ptxas-options", "Xptxas", "<option>,...", "For ptxas">;
defm Xnvlink : Valued<"nvlink-options", "Xnvlink", "<option>,...", "For nvlink">;
defm Xfatbin : Valued<"fatbin-options", "Xfatbin", "<option>,...", "-compress-all, -compress and -compress-mode; others are refused">;
defm Xcudafe : Valued<"cudafe-options", "Xcudafe", "<option>,...", "Those that control diagnostics; others are refused">;
defm forward_to_compiler : Switch<"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", "Give unknown options to the host compiler">;
defm forward_to_linker : Switch<"forward-unknown-to-host-linker", "forward-unknown-to-host-linker", "Give unknown options to the host link">;
defm forward_to_both : Switch<"forward-unknown-opts", "forward-unknown-opts", "Both of those">;
}

def Diagnostics : OptionGroup<"diagnostics">, HelpText<"Diagnostics">;
let Group = Diagnostics in {
let Flags = [SharedWithGCC] in {
defm no_warnings : Switch<"disable-warnings", "w", "Give no warnings">;
defm Wreorder : Switch<"Wreorder", "Wreorder", "Warn of member initialisers out of order">;
defm Wno_deprecated : Switch<"Wno-deprecated-declarations", "Wno-deprecated-declarations", "Do not warn of deprecated declarations">;
}
defm Wno_old_targets : Switch<"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", "Do not warn of GPUs that the chosen runtime cannot drive">;
defm Werror : Valued<"Werror", "Werror", "{all-warnings|cross-execution-space-call|reorder|deprecated-declarations|default-stream-launch|missing-launch-bounds|ext-lambda-captures-this},...", "Make warnings errors; the last three kinds are not checked, and say so">;
defm diag_suppress : Valued<"diag-suppress", "diag-suppress", "<id>,...", "Silence the warnings that match nvcc's numbers">;
defm diag_warn : Valued<"diag-warn", "diag-warn", "<id>,...", "Undo --diag-suppress">;
defm brief_diagnostics : Valued<"brief-diagnostics", "brief-diag", Boolean, "Leave out the source line">;
defm resource_usage : Switch<"resource-usage", "res-usage", "Show each kernel's registers and memory">;
}

def Driver : OptionGroup<"driver">, HelpText<"Running the steps">;
let Group = Driver in {
let Flags = [SharedWithGCC] in
defm verbose : Switch<"verbose", "v", "Show the steps as they run, and why a shortcut was not taken">;
defm dryrun : Switch<"dryrun", "dryrun", "Show the steps without running them">;
defm threads : Attached<"threads", "t", "<number>", "The most steps at once; 0, the default, is one per core">;
defm keep : Switch<"keep", "keep", "Keep the intermediate files">;
defm save_temps : Switch<"save-temps", "save-temps", "As --keep">;
defm keep_dir : Valued<"keep-dir", "keep-dir", "<folder>", "Where --keep puts them">;
defm objdir_as_tempdir : Switch<"objdir-as-tempdir", "objtemp", "Make temporary files beside the object">;
defm clean : Switch<"clean-targets", "clean", "Delete the files that the command would make">;
defm time : Valued<"time", "time", "<file>", "Append each step's time to a CSV table; - is stdout">;
defm time_trace : Valued<"fdevice-time-trace", "fdevice-time-trace", "<name>", "Write a Chrome trace of all steps to name.json; - takes the output's name">;
defm list_archs : Switch<"list-gpu-arch", "arch-ls", "List the toolkit's virtual architectures">;
defm list_codes : Switch<"list-gpu-code", "code-ls", "List the toolkit's real architectures">;
defm help : Switch<"help", "h", "Show this table">;
def help_markdown : Flag<["--"], "help-markdown">, HelpText<"Show this table as Markdown">;
defm version : Switch<"version", "V", "Show the versions of the toolkit and of spancc">;
}

// The text of each option in the next two groups is the reason.

def NoEffect : OptionGroup<"no effect">, HelpText<"Accepted, as they cannot change what the program does">;
let Group = NoEffect in {
let Flags = [SharedWithGCC] in
defm m64 : Switch<"m64", "m64", "Code is always 64-bit">;
defm machine : Valued<"machine", "m", "{64}", "Code is always 64-bit">;
def no_align_double : Flag<["--"], "no-align-double">, HelpText<"It concerns 32-bit code alone">;
defm allow_unsupported : Switch<"allow-unsupported-compiler", "allow-unsupported-compiler", "No version of the host compiler is refused">;
defm no_profile : Switch<"dont-use-profile", "noprof", "There is no nvcc.profile to read">;
defm jobserver : Switch<"jobserver", "jobserver", "make's jobserver is always obeyed">;
defm use_local_env : Switch<"use-local-env", "use-local-env", "It concerns Windows alone">;
defm force_cl_env : Switch<"force-cl-env-setup", "force-cl-env-setup", "It concerns Windows alone">;
defm input_drive : Valued<"input-drive-prefix", "idp", "<prefix>", "It concerns Windows alone">;
defm deps_drive : Valued<"dependency-drive-prefix", "ddp", "<prefix>", "It concerns Windows alone">;
defm drive : Valued<"drive-prefix", "dp", "<prefix>", "It concerns Windows alone">;
defm split_compile : Valued<"split-compile", "split-compile", "<number>", "It changes compile time alone">;
defm split_compile_extended : Valued<"split-compile-extended", "split-compile-extended", "<number>", "It changes compile time alone">;
defm device_syntax_only : Switch<"fdevice-syntax-only", "fdevice-syntax-only", "It only permits invalid device code; valid code is made">;
defm gen_opt_lto : Switch<"gen-opt-lto", "gen-opt-lto", "The IR is optimised in the device link either way">;
defm extra_vectorization : Switch<"extra-device-vectorization", "extra-device-vectorization", "It tunes NVIDIA's optimiser">;
defm jump_table_density : Valued<"jump-table-density", "jtd", "<number>", "It tunes NVIDIA's optimiser">;
defm optimization_info : Valued<"optimization-info", "opt-info", "{inline},...", "It asks NVIDIA's optimiser for a report">;
defm source_in_ptx : Switch<"source-in-ptx", "src-in-ptx", "It only adds comments to PTX">;
defm no_hd_init_list : Switch<"no-host-device-initializer-list", "nohdinitlist", "It only makes nvcc refuse more programs">;
defm no_hd_move : Switch<"no-host-device-move-forward", "nohdmoveforward", "It only makes nvcc refuse more programs">;
defm diag_error : Valued<"diag-error", "diag-error", "<id>,...", "It only makes nvcc refuse more programs; spancc says that it does not check them">;
defm Wdefault_stream : Switch<"Wdefault-stream-launch", "Wdefault-stream-launch", "It asks for a warning that spancc does not have">;
defm Wlaunch_bounds : Switch<"Wmissing-launch-bounds", "Wmissing-launch-bounds", "It asks for a warning that spancc does not have">;
defm Wcaptures_this : Switch<"Wext-lambda-captures-this", "Wext-lambda-captures-this", "It asks for a warning that spancc does not have">;
defm error_number : Switch<"display-error-number", "err-no", "clang's diagnostics have no numbers">;
defm no_error_number : Switch<"no-display-error-number", "no-err-no", "clang's diagnostics have no numbers">;
}

def Refused : OptionGroup<"refused">, HelpText<"Refused">;
let Group = Refused in {
defm cuda : Switch<"cuda", "cuda", "It needs NVIDIA's frontend, which rewrites CUDA as C++; use -c">;
defm optix_ir : Switch<"optix-ir", "optix-ir", "Only NVIDIA's frontend writes OptiX IR; OptiX also takes the output of -ptx">;
defm ltoir : Switch<"ltoir", "ltoir", "Only NVIDIA's frontend writes NVVM IR; use -dc -dlto and link with spancc">;
defm Xcicc : Valued<"cicc-options", "Xcicc", "<option>,...", "It is for NVIDIA's frontend, which spancc does not run; leave it out">;
defm relocatable_ptx : Switch<"relocatable-ptx", "reloc-ptx", "It needs NVIDIA's fatbinary, which spancc does not run; the PTX in the objects still serves newer GPUs">;
defm qpp_config : Valued<"qpp-config", "qpp-config", "<config>", "It is for QNX, and spancc does not cross-compile">;
}

// gcc's own flags, which nvcc does not know. They tell a command written for
// gcc, as with CC=spancc, from a mistyped one, and show which take a value.
def GCC : OptionGroup<"gcc">;
let Group = GCC, Visibility = [NeverSuggested] in {
foreach start = ["f", "W", "m", "g0", "g1", "g2", "g3", "ggdb", "gdwarf", "gsplit-dwarf", "gz", "gno-", "grecord-",
                 "pedantic", "static", "nostd", "stdlib=", "dump", "print-", "specs=", "isystem", "-sysroot=",
                 "-param=", "-print-"] in
  def : Joined<["-"], start>;
foreach word = ["pthread", "pipe", "rdynamic", "pie", "no-pie", "s", "S", "ansi", "-coverage"] in
  def : Flag<["-"], word>;
foreach word = ["B", "idirafter", "iquote", "isysroot", "imacros", "MQ"] in
  def : JoinedOrSeparate<["-"], word>;
foreach word = ["Xassembler", "Xpreprocessor", "T", "u", "z", "-sysroot", "-param"] in
  def : Separate<["-"], word>;
}
