#!/bin/sh
# Stands in for nvcc and clang. Each build has its own kernel time, registers and compile time.
build=nvcc time=1000 registers=32 symbol=_Z4stepPf compile=0 steps=/dev/null
while [ $# -gt 0 ]; do
    case $1 in
    --offload-arch=sm_90) build=clang time=2000 registers=64 symbol=_ZL4stepPf compile=100000 ;;
    -fpass-plugin=*) build=plugin time=1250 registers=72 compile=150000 ;;
    '-nvptx-passes=no-tune;max-threads=256') build=named time=500 ;;
    -fproc-stat-report=*) steps=${1#*=} ;;
    -DHANG) exec sleep 60 ;;
    *.cu) [ -f "$1" ] || { echo "error: no such file: $1" >&2 && exit 1; } ;;
    -o) output=$2 ;;
    esac
    shift
done
cat >&2 <<END
ptxas info    : Compiling entry function '$symbol' for 'sm_90'
ptxas info    : Function properties for $symbol
    16 bytes stack frame, 4 bytes spill stores, 8 bytes spill loads
ptxas info    : Used $registers registers, used 0 barriers
END
printf '"clang","a",9,%s,9\n"ptxas","a",9,100000,9\n"clang","a",9,700000,9\n' "$compile" >>"$steps"
printf '#!/bin/sh\nexec "%s" %s %s "$@"\n' "$STAND_IN_PROGRAM" "$build" "$time" >"$output"
chmod +x "$output"
