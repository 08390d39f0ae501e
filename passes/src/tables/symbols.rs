//! Symbols that a module uses without defining them, and names that PTX keeps for itself.

/// Functions that ptxas and the driver supply.
pub const DRIVER_FUNCTIONS: [&str; 4] = ["vprintf", "malloc", "free", "__assertfail"];

/// Prefixes of more that they supply, for dynamic parallelism, cooperative groups and clusters.
const DRIVER_PREFIXES: [&str; 3] = ["__cuda_syscall", "cnp", "__nv_aligned_device_malloc"];

/// clang declares these as weak variables, and unoptimised code passes their addresses without ever reading them.
pub const BUILT_IN_VARIABLES: [&str; 4] = ["threadIdx", "blockIdx", "blockDim", "gridDim"];

const RESERVED_NAMES: [&str; 6] = ["_", "$", "A7", "WARP_SZ", "function_name", "inlined_at"];

/// With a number after them, llc's names for a function's own storage, which would hide a symbol.
const NUMBERED_NAMES: [&str; 4] = ["func_retval", "param", "retval", "__local_depot"];

/// The second word in the names of other processors' intrinsics.
pub const OTHER_TARGETS: [&str; 17] = [
    "aarch64",
    "amdgcn",
    "arm",
    "bpf",
    "dx",
    "hexagon",
    "loongarch",
    "mips",
    "ppc",
    "r600",
    "riscv",
    "s390",
    "spv",
    "ve",
    "wasm",
    "x86",
    "xcore",
];

/// What only a host has: what it is, the way out, and its names. A name that ends in `*` is a prefix. One
/// that a user might well choose too has its parameters in brackets: `i` for an integer and `p` for a pointer.
const HOST_ONLY: [(&str, &str, &str); 8] = [
    (
        "files",
        "read and write files on the host, and pass the data in a buffer",
        "fopen fopen64 freopen fdopen fclose fread fgets fgetc getc getchar ungetc fseek fseeko ftell ftello rewind(p) feof ferror \
         fileno fscanf scanf vfscanf __isoc99_fscanf __isoc99_scanf __isoc23_fscanf __isoc23_scanf getline(ppp) tmpfile setvbuf \
         remove(p) rename(pp) open(pi) open64 openat creat close(i) read(ipi) write(ipi) pread pwrite lseek stat(pp) fstat lstat unlink(p) mkdir rmdir opendir \
         readdir closedir chdir getcwd ioctl fcntl mmap munmap stdin _ZNSt13basic_filebuf* _ZNSt14basic_ifstream* \
         _ZNSt14basic_ofstream* _ZNSt13basic_fstream* _ZNSt10filesystem*",
    ),
    (
        "streams",
        "print with printf",
        "_ZSt4cout _ZSt4cerr _ZSt4clog _ZSt3cin _ZNSols* _ZNSirs* _ZNSo* _ZSt16__ostream_insert* _ZNSt8ios_base* \
         _ZNSt3__14coutE _ZNSt3__14cerrE _ZNSt3__13cinE",
    ),
    (
        "threads",
        "use the kernel's own threads, with barriers and atomics",
        "pthread_* thrd_* mtx_* cnd_* sem_init(pii) sem_wait(p) sem_post(p) sched_yield _ZNSt6thread* _ZNSt18condition_variable*",
    ),
    (
        "exceptions",
        "return an error code or trap, and build with -fno-exceptions",
        "__cxa_throw __cxa_rethrow __cxa_allocate_exception __cxa_begin_catch __cxa_end_catch __cxa_bad_cast __cxa_bad_typeid \
         _Unwind_* _ZSt17rethrow_exception* _ZSt16__throw_* _ZSt17__throw_* _ZSt18__throw_* _ZSt19__throw_* _ZSt20__throw_* \
         _ZSt21__throw_* _ZSt24__throw_* _ZSt25__throw_* _ZSt28__throw_*",
    ),
    (
        "non-local jumps",
        "return an error code",
        "setjmp _setjmp __sigsetjmp sigsetjmp longjmp _longjmp siglongjmp __longjmp_chk",
    ),
    (
        "processes",
        "do it on the host, before or after the launch",
        "system(p) popen pclose fork() vfork execl execlp execv execve execvp waitpid kill(ii) raise(i) signal(ip) sigaction getpid getenv setenv \
         putenv atexit dlopen dlsym dlclose syscall sysconf socket(iii) connect(ipi) bind(ipi) listen(ii) accept(ipp) send(ipii) recv(ipii)",
    ),
    (
        "calendar and timers",
        "use clock64() or __nanosleep(), or pass the time as an argument",
        "time(p) gettimeofday clock_gettime localtime localtime_r gmtime gmtime_r mktime strftime ctime sleep(i) usleep(i) nanosleep(pp) \
         _ZNSt6chrono*",
    ),
    (
        "CUDA runtime",
        "call it on the host, before or after the launch",
        "cudaMemcpy cudaMemset cudaMallocHost cudaMallocManaged cudaHostAlloc cudaFreeHost cudaMemcpyToSymbol cudaMemcpyFromSymbol \
         cudaSetDevice cudaDeviceReset cudaStreamSynchronize cudaEventSynchronize",
    ),
];

pub struct HostOnly {
    pub topic: &'static str,
    pub help: &'static str,
    /// What a function must take to be the host's, if its name does not settle that.
    pub parameters: Option<&'static str>,
}

pub fn host_only(name: &str) -> Option<HostOnly> {
    let matches = |pattern: &str| pattern.strip_suffix('*').map_or(pattern == name, |prefix| name.starts_with(prefix));
    HOST_ONLY.iter().find_map(|&(topic, help, names)| {
        names.split_whitespace().find_map(|entry| {
            let shaped = entry.strip_suffix(')').and_then(|entry| entry.split_once('('));
            let (pattern, parameters) = shaped.map_or((entry, None), |(name, shape)| (name, Some(shape)));
            matches(pattern).then_some(HostOnly { topic, help, parameters })
        })
    })
}

/// Whether ptxas or llc keeps a name for itself. llc calls the parameters of a function `FUNCTION_param_0` and so on.
pub fn is_reserved(name: &str, is_function: impl Fn(&str) -> bool) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_storage = || NUMBERED_NAMES.contains(&stem) || stem.strip_suffix("_param_").is_some_and(is_function);
    RESERVED_NAMES.contains(&name) || (stem != name && is_storage())
}

/// Whether a symbol needs no definition in the program.
pub fn is_supplied(name: &str) -> bool {
    DRIVER_FUNCTIONS.contains(&name)
        || BUILT_IN_VARIABLES.contains(&name)
        || DRIVER_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}
