; RUN: not %opt -passes='nvptx-verify-sm<sm=80;ptx=70>' -disable-output %s 2>&1 | FileCheck %s --implicit-check-not=error:
; RUN: llvm-extract --func=good %s | llc -mcpu=sm_80 -o %t.ptx
; RUN: llvm-extract --func=varying %s | not llc -mcpu=sm_80 -o %t.ptx 2>&1 | FileCheck %s --check-prefix=LLC

target triple = "nvptx64-nvidia-cuda"

; LLC-COUNT-5: error: {{.*}}constraint
define void @varying(i32 %n, ptr %p) {
entry:
; CHECK: error: the inline assembly's 'n' operand $2 is not an integer constant
  call i32 asm sideeffect "add.s32 $0, $1, $2;", "=r,r,n"(i32 1, i32 %n)
  %next = add i32 %n, 1
; CHECK: error: the inline assembly's 'i' operand $0
  call void asm sideeffect "// $0", "i"(i32 %next)
  %loaded = load i32, ptr %p
; CHECK: error: the inline assembly's 'n' operand $0
  call void asm sideeffect "// $0", "n"(i32 %loaded)
; CHECK: error: the inline assembly's 'n' operand $1
  call void asm sideeffect "// $1", "r,n"(i32 0, ptr @good)
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%step, %loop]
; CHECK: error: the inline assembly's 'n' operand $3
  call void asm sideeffect "// $3", "r,r,r,n"(i32 0, i32 0, i32 0, i32 %i)
  %step = add i32 %i, 1
  %more = icmp ult i32 %step, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; llc folds these.
define void @good(i32 %n, ptr %p) {
  %slot = alloca i32
  store i32 3, ptr %slot
  %reloaded = load i32, ptr %slot
  store i32 4, ptr %p
  %forwarded = load i32, ptr %p
  %sum = add i32 1, 2
  %masked = and i32 %n, 0
  call void asm sideeffect "// $0 $1 $2 $3", "n,n,n,n"(i32 %reloaded, i32 %forwarded, i32 %sum, i32 %masked)
  call void asm sideeffect "// $0 $1", "rn,i"(i32 %n, ptr @good)
  ret void
}
