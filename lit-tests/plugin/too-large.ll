; What is too large to rewrite is refused before any memory is spent on it.
; RUN: not %opt -passes='nvptx-passes<sm=90>' -disable-output %s 2>&1 | FileCheck %s
; RUN: not %opt -passes='nvptx-verify-sm<sm=90>' -disable-output %s 2>&1 | FileCheck --check-prefix=COPY %s

target triple = "nvptx64-nvidia-cuda"

; CHECK-DAG: error: the initialiser of huge has 100000000004 bytes, too many to rewrite
@huge = global { i24, [100000000000 x i8] } { i24 1, [100000000000 x i8] zeroinitializer }

; CHECK-DAG: a value of type [100000000 x i1] has over 65,535 elements
define i1 @bits(ptr %p) optnone noinline {
  %bits = load [100000000 x i1], ptr %p
  %last = extractvalue [100000000 x i1] %bits, 99999999
  ret i1 %last
}

; CHECK-DAG: a value of type <1000000 x float> has over 65,535 elements
define <1000000 x float> @lanes(<1000000 x float> %x) {
  %tangents = call <1000000 x float> @llvm.sin.v1000000f32(<1000000 x float> %x)
  ret <1000000 x float> %tangents
}
declare <1000000 x float> @llvm.sin.v1000000f32(<1000000 x float>)

; COPY-NOT: 70000
define void @copy(ptr %to, ptr %from) {
  %bytes = load [70000 x i8], ptr %from
  store [70000 x i8] %bytes, ptr %to
  ret void
}
