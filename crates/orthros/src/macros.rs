//! The macros of this crate.

/// `make_table!(len, |i| entry)` is `core::array::from_fn` for a constant.
macro_rules! make_table {
    ($len:expr, |$i:ident| $entry:expr) => {{
        let mut $i: usize = 0;
        let mut table = [$entry; $len];
        while $i + 1 < $len {
            $i += 1;
            table[$i] = $entry;
        }
        table
    }};
}

/// Implements `AlgorithmName`, and a `Debug` that prints only `$name`.
macro_rules! impl_name_traits {
    ($type:ident $(<$generic:ident>)?, $name:literal) => {
        impl$(<$generic>)? cipher::AlgorithmName for $type$(<$generic>)? {
            fn write_alg_name(f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.write_str($name)
            }
        }

        impl$(<$generic>)? core::fmt::Debug for $type$(<$generic>)? {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.debug_struct($name).finish_non_exhaustive()
            }
        }
    };
}
