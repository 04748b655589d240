//! The instructions that not every processor has.
//!
//! Hot code is compiled twice, once for any processor and once with [`with_wide_features`], and takes a [`Cpu`] that
//! says which. After inlining that is a constant, so it costs nothing to ask.

/// Proof of what the processor can do.
#[derive(Clone, Copy)]
pub(crate) struct Cpu {
    wide: bool,
}

/// Compiles a function for the x86-64 processors that [`Cpu::detect`] calls wide.
macro_rules! with_wide_features {
    ($function:item) => {
        #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt"))]
        $function
    };
}
pub(super) use with_wide_features;

impl Cpu {
    pub const BASIC: Self = Self { wide: false };
    /// Only for code that runs after `detect` has given the same.
    pub(super) const WIDE: Self = Self { wide: true };

    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt") {
                return Self::WIDE;
            }
        }
        Self::BASIC
    }

    pub fn is_wide(self) -> bool {
        self.wide
    }

    /// The index of the set bit that has `n` set bits below it. There must be one.
    #[inline(always)]
    pub fn nth_bit(self, word: u64, n: u64) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if self.wide {
            // SAFETY: a wide `Cpu` exists only where BMI2 was detected.
            return unsafe { std::arch::x86_64::_pdep_u64(1 << (n & 63), word) }.trailing_zeros().into();
        }
        let (mut index, mut n) = (0, n);
        for half in [32, 16, 8, 4, 2, 1] {
            let below = u64::from((word >> index & ((1 << half) - 1)).count_ones());
            let passed = u64::from(n >= below);
            (index, n) = (index + passed * half, n - passed * below);
        }
        index
    }
}
