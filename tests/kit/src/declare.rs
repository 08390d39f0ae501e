//! Declares tests so that the runner reports each one that cannot run as ignored.
//!
//! `needs(CONDITION, "why")` after a test's parameters names a `cfg` condition. Where that is false, the test's only
//! form is `name::skipped`, which is ignored. Every other ignored test needs a GPU, and the GPU run relies on that.

/// Makes two tests of each function: `name::host`, and `name::gpu`, which runs with `--ignored`.
/// The parameter is the [`Backend`](crate::Backend) to hand to [`Source::build`](crate::Source::build).
#[macro_export]
macro_rules! value_test {
    ($($(#[$attribute:meta])* fn $name:ident($backend:ident) $(needs($need:meta, $why:literal))? $body:block)*) => {$(
        $(#[$attribute])*
        fn $name($backend: $crate::Backend) $body

        mod $name {
            $crate::run_or_skip!(super::$name($crate::Backend::Host) $(, $need, $why)?);

            $(#[cfg($need)])?
            #[test]
            #[ignore = "needs a GPU"]
            fn gpu() {
                super::$name($crate::Backend::Gpu);
            }
        }
    )*};
}

/// Makes `name::host` of a function that needs no GPU, but something else that may be missing.
#[macro_export]
macro_rules! host_test {
    ($(#[$attribute:meta])* fn $name:ident() needs($need:meta, $why:literal) $body:block) => {
        $(#[$attribute])*
        fn $name() $body

        mod $name {
            $crate::run_or_skip!(super::$name(), $need, $why);
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! run_or_skip {
    ($call:expr $(, $need:meta, $why:literal)?) => {
        $(#[cfg($need)])?
        #[test]
        fn host() {
            $call
        }

        $(
            #[cfg(not($need))]
            #[test]
            #[ignore = $why]
            fn skipped() {
                $call
            }
        )?
    };
}
