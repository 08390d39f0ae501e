! The wave of hello.c in Fortran. flang cannot mark a kernel, so launch_sample.c calls it. See docs/recipes.md.

real(c_double) function sample(t) bind(c)
    use iso_c_binding, only: c_double
    real(c_double), value :: t
    sample = exp(-t**2 / 4) * sin(3 * t)
end function
