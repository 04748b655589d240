//! The instructions that not every processor has.
//!
//! Hot code is compiled twice, once for any processor and once with [`with_wide_features`], and takes a [`Cpu`] that
//! says which. After inlining that is a constant, so it costs nothing to ask.

use std::sync::LazyLock;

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
pub(crate) use with_wide_features;

impl Cpu {
    pub const BASIC: Self = Self { wide: false };
    /// Only for code that runs after `detect` has given the same.
    pub const WIDE: Self = Self { wide: true };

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
        if self.wide && has_quick_deposit() {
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

/// Whether the processor has PDEP, and runs it in a few cycles.
#[inline(always)]
pub(crate) fn has_quick_deposit() -> bool {
    static IS_QUICK: LazyLock<bool> = LazyLock::new(|| {
        #[cfg(target_arch = "x86_64")]
        if Cpu::detect().is_wide() {
            let (maker, model) = (std::arch::x86_64::__cpuid(0), std::arch::x86_64::__cpuid(1));
            return !has_microcoded_deposit(
                [maker.ebx, maker.edx, maker.ecx].map(u32::to_le_bytes).as_flattened(),
                model.eax,
            );
        }
        false
    });
    *IS_QUICK
}

/// Before Zen 3, which is family 0x19, AMD's PDEP takes up to hundreds of cycles. Hygon's chips are of that design.
#[cfg(target_arch = "x86_64")]
fn has_microcoded_deposit(vendor: &[u8], signature: u32) -> bool {
    let (base_family, extended_family) = (signature >> 8 & 0xf, signature >> 20 & 0xff);
    matches!(vendor, b"AuthenticAMD" | b"HygonGenuine") && base_family + extended_family < 0x19
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::{Cpu, has_microcoded_deposit};

    #[test]
    fn pdep_is_avoided_on_zen_2_and_earlier() {
        let [zen_1, zen_2, zen_3, skylake] = [0x0080_0f11, 0x0087_0f10, 0x00a2_0f10, 0x0005_06e3];
        assert!(has_microcoded_deposit(b"AuthenticAMD", zen_1) && has_microcoded_deposit(b"AuthenticAMD", zen_2));
        assert!(!has_microcoded_deposit(b"AuthenticAMD", zen_3) && !has_microcoded_deposit(b"GenuineIntel", skylake));
    }

    #[test]
    fn a_bit_is_picked_alike_with_and_without_it() {
        let word = 0x8000_0f01_0030_0005_u64;
        for cpu in [Cpu::BASIC, Cpu::detect()] {
            let picked: Vec<u64> = (0..10).map(|n| cpu.nth_bit(word, n)).collect();
            assert_eq!(picked, [0, 2, 20, 21, 32, 40, 41, 42, 43, 63]);
        }
    }
}
