// LLVM's archives name one function of glibc 2.36. With this in its place, the compiler runs on glibc 2.34 too.
#include <stdint.h>
#include <sys/random.h>

__attribute__((visibility("hidden"))) uint32_t arc4random(void) {
  uint32_t number = 0;
  return getrandom(&number, sizeof number, 0) < 0 ? 0 : number;
}
