//! The words between the dots of instructions and intrinsics, and those that name atomics.

use std::fmt;

/// One of a fixed set of words, which `Display` spells.
pub trait Word: Copy {
    fn parse(word: &str) -> Option<Self>;
}

macro_rules! words {
    ($($(#[$attribute:meta])* $set:ident { $($name:ident = $word:literal),* })*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $set { $($name),* }

        impl Word for $set {
            fn parse(word: &str) -> Option<$set> {
                match word { $($word => Some($set::$name),)* _ => None }
            }
        }

        impl fmt::Display for $set {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str(match self { $($set::$name => $word),* })
            }
        }
    )*};
}

words! {
    Rounding { Nearest = "rn", NearestAway = "rna", TowardZero = "rz", Up = "rp", Down = "rm" }

    /// The operations that take a rounding.
    Arithmetic { Add = "add", Mul = "mul", Div = "div", Rcp = "rcp", Sqrt = "sqrt", Fma = "fma" }

    /// The operations that have an `.approx` form.
    Approximation { Div = "div", Rcp = "rcp", Rsqrt = "rsqrt", Ex2 = "ex2", Lg2 = "lg2", Sin = "sin", Cos = "cos" }

    Modifier {
        Ftz = "ftz", Nan = "nan", Relu = "relu", Sat = "sat", SatFinite = "satfinite", Sync = "sync", Wrap = "wrap",
        XorSign = "xorsign"
    }

    Shuffle { Index = "idx", Up = "up", Down = "down", Butterfly = "bfly" }

    /// What a shuffle moves. With `p` it also says whether the source lane was in range.
    Shuffled { Int = "i32", Float = "f32", IntAndFlag = "i32p", FloatAndFlag = "f32p" }

    Vote { All = "all", Any = "any", Uniform = "uni", Ballot = "ballot" }

    Reduction {
        Add = "add", Min = "min", Max = "max", UMin = "umin", UMax = "umax", And = "and", Or = "or", Xor = "xor"
    }

    /// As in the names of CUDA's functions.
    Atomic {
        Add = "Add", Sub = "Sub", Exchange = "Exch", Min = "Min", Max = "Max", And = "And", Or = "Or", Xor = "Xor",
        CompareExchange = "CAS", Increment = "Inc", Decrement = "Dec"
    }
}
