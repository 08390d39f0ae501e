; RUN: opt -S %s | grep -v '^\(;\|declare\|attributes\)' | sed 's/ #[0-9]*//' > %t.before
; RUN: %opt -passes=nvptx-simplify-math -S %s | grep -v '^\(;\|declare\|attributes\)' | sed 's/ #[0-9]*//' > %t.after
; RUN: diff %t.before %t.after

target triple = "nvptx64-nvidia-cuda"

declare double @pow(double, double)
declare float @expf(float)
declare float @sqrtf(float)
declare float @sinf(float)

define double @log(double %x) {
  ret double %x
}

define double @users_own(double %x) {
  %r = call double @log(double %x)
  ret double %r
}

define double @no_builtin(double %x) {
  %r = call double @pow(double %x, double 3.0) nobuiltin
  ret double %r
}

define double @strict(double %x) strictfp {
  %r = call double @pow(double %x, double 3.0) strictfp
  ret double %r
}

define double @unoptimised(double %x) noinline optnone {
  %p = call double @pow(double %x, double 3.0)
  %r = fdiv double %p, 3.0
  ret double %r
}

define float @no_flags(float %x, float %y) {
  %a = call float @expf(float %x)
  %b = call float @expf(float %y)
  %product = fmul float %a, %b
  %root = call float @sqrtf(float %y)
  %r = fdiv float %product, %root
  ret float %r
}

define float @approximate_sine_is_faster(float %x) {
  %r = call afn float @sinf(float %x)
  ret float %r
}

define double @no_fast_path(double %x, double %y) {
  %a = call double @pow(double 0.0, double %x)
  %b = call double @pow(double %a, double 0x7FF0000000000000)
  %c = fdiv double %b, 0.0
  %d = fdiv arcp double %c, 3.0
  %r = fdiv double %d, %y
  ret double %r
}
