//! A number or a condition for each lane.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{__m512i, _mm512_ternarylogic_epi32};
use std::ops::{Add, AddAssign, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Index, IndexMut, Mul, Not};
use std::ops::{Neg, Shl, Shr, Sub, SubAssign};

use fearless_simd::{Bytes, ExtractToken, Select, Simd, SimdBase, SimdInt, SimdMask, u8x16};

use crate::game::{SetBits, set_bits};

/// A 16-bit number for each lane. It often holds one row or one column of a board, with a bit for each cell.
#[derive(Clone, Copy)]
pub(super) struct Lanes<S: Simd>(pub S::i16s);

/// A condition for each lane. `lanes & mask` is 0 where it does not hold, and `lanes + mask` adds 1 where it does.
#[derive(Clone, Copy)]
pub(super) struct Mask<S: Simd>(S::mask16s);

impl<S: Simd> Lanes<S> {
    pub const COUNT: usize = S::i16s::LEN;

    #[inline(always)]
    pub fn splat(simd: S, value: i16) -> Self {
        Self(S::i16s::splat(simd, value))
    }

    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self::splat(simd, 0)
    }

    #[inline(always)]
    fn simd(self) -> S {
        self.0.token()
    }

    #[inline(always)]
    pub fn equals(self, other: impl Operand<S>) -> Mask<S> {
        Mask(self.0.simd_eq(other.vector(self.simd())))
    }

    #[inline(always)]
    pub fn exceeds(self, other: impl Operand<S>) -> Mask<S> {
        Mask(self.0.simd_gt(other.vector(self.simd())))
    }

    #[inline(always)]
    pub fn is_zero(self) -> Mask<S> {
        self.equals(0)
    }

    /// Whether it has `bit`, which must be a single one.
    #[inline(always)]
    pub fn has(self, bit: Self) -> Mask<S> {
        if Mask::<S>::HAS_OWN_REGISTERS { Mask((self & bit).0.simd_ne(0)) } else { (self & bit).equals(bit) }
    }

    #[inline(always)]
    pub fn add_where(self, mask: Mask<S>, other: Self) -> Self {
        if Mask::<S>::HAS_OWN_REGISTERS { mask.select(self + other, self) } else { self + (other & mask) }
    }

    #[inline(always)]
    pub fn max(self, other: impl Operand<S>) -> Self {
        Self(self.0.max(other.vector(self.simd())))
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// The greater of the two low bytes, and of the two high ones, without a sign.
    #[inline(always)]
    pub fn max_of_bytes(self, other: Self) -> Self {
        Self(Bytes::from_bytes(self.0.to_bytes().max(other.0.to_bytes())))
    }

    #[inline(always)]
    pub fn signed_high_byte(self) -> Self {
        Self(self.0 >> 8)
    }

    #[inline(always)]
    pub fn count_ones(self) -> Self {
        Self(self.0.count_ones())
    }

    #[inline(always)]
    pub fn lowest_bit(self) -> Self {
        self & !(self - 1)
    }

    #[inline(always)]
    pub fn highest_bit(self) -> Self {
        let mut from_highest = self;
        for steps in [1, 2, 4, 8] {
            from_highest |= from_highest >> steps;
        }
        from_highest ^ (from_highest >> 1)
    }

    /// The bits that are next to one of its bits.
    #[inline(always)]
    pub fn beside(self) -> Self {
        self << 1 | self >> 1
    }

    /// `1 << self`, for numbers from 0 to 15. AVX2 has no such shift, so each byte is looked up.
    #[inline(always)]
    pub fn to_bit(self) -> Self {
        let bits = u8x16::load_array(self.simd(), [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0]);
        let indices = self | (self ^ 8) << 8;
        Self(Bytes::from_bytes(S::u8s::block_splat(bits).swizzle_dyn_within_blocks(indices.0.to_bytes())))
    }

    /// The sum and the carry of adding three numbers bit by bit.
    #[inline(always)]
    pub fn full_add(self, a: Self, b: Self) -> (Self, Self) {
        // AVX-512 has an instruction for each, which the compiler does not find.
        #[cfg(target_arch = "x86_64")]
        if let fearless_simd::Level::Avx512(isa) = self.simd().level() {
            let to_register = |lanes: Self| fearless_simd::i16x32::from_slice(isa, lanes.0.as_slice()).into();
            let from_register = |register| {
                let numbers: fearless_simd::i16x32<_> = fearless_simd::SimdInto::simd_into(register, isa);
                Self(S::i16s::from_slice(self.simd(), numbers.as_slice()))
            };
            let [sum, carry] = full_add_avx512(isa, to_register(self), to_register(a), to_register(b));
            return (from_register(sum), from_register(carry));
        }

        let differ = a ^ b;
        (self ^ differ, differ & self | a & b)
    }

    /// The numbers of both in turn: those of the first half of the lanes, and then those of the second.
    #[inline(always)]
    pub fn interleave(self, other: Self) -> [Self; 2] {
        let (first, second) = self.0.interleave(other.0);
        [Self(first), Self(second)]
    }

    /// The number of one lane, without a sign.
    #[inline(always)]
    pub fn bits(&self, lane: usize) -> u32 {
        (self[lane] as u16).into()
    }

    /// The greatest number of any lane.
    #[inline(always)]
    pub fn greatest(self) -> i16 {
        self.0.reduce_max()
    }
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn full_add_avx512(isa: Avx512, a: __m512i, b: __m512i, c: __m512i) -> [__m512i; 2] {
        // These are the truth tables of parity and of majority.
        [_mm512_ternarylogic_epi32::<0x96>(a, b, c), _mm512_ternarylogic_epi32::<0xe8>(a, b, c)]
    }
);

impl<S: Simd> Mask<S> {
    /// AVX-512 applies a mask to an operation for free. Elsewhere a mask is a vector, and arithmetic with it is
    /// cheaper than a selection.
    const HAS_OWN_REGISTERS: bool = size_of::<S::mask16s>() < size_of::<S::i16s>() / 8;

    #[inline(always)]
    pub fn none(simd: S) -> Self {
        Self(S::mask16s::splat(simd, false))
    }

    /// The mask of the lanes in `lanes`.
    #[inline(always)]
    pub fn of(simd: S, lanes: LaneSet) -> Self {
        Self(S::mask16s::from_bitmask(simd, lanes.0.into()))
    }

    /// The lanes where it holds.
    #[inline(always)]
    pub fn lanes(self) -> LaneSet {
        LaneSet(self.0.to_bitmask() as u32)
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.any_true()
    }

    #[inline(always)]
    pub fn select(self, if_true: impl Operand<S>, if_false: impl Operand<S>) -> Lanes<S> {
        let simd = self.0.token();
        Lanes(self.0.select(if_true.vector(simd), if_false.vector(simd)))
    }

    /// All ones where it holds, and 0 elsewhere.
    #[inline(always)]
    pub fn to_ones(self) -> Lanes<S> {
        Lanes(self.0.to_vector())
    }
}

/// Some lanes, for scalar code. It iterates over their indices.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct LaneSet(u32);

impl LaneSet {
    #[inline(always)]
    pub fn insert(&mut self, lane: usize) {
        self.0 |= 1 << lane;
    }
}

impl IntoIterator for LaneSet {
    type Item = usize;
    type IntoIter = SetBits;

    #[inline(always)]
    fn into_iter(self) -> SetBits {
        set_bits(self.0)
    }
}

/// The right side of an operation. A plain number stands for that number in every lane.
pub(super) trait Operand<S: Simd>: Copy {
    fn vector(self, simd: S) -> S::i16s;
}

impl<S: Simd> Operand<S> for Lanes<S> {
    #[inline(always)]
    fn vector(self, _: S) -> S::i16s {
        self.0
    }
}

impl<S: Simd> Operand<S> for i16 {
    #[inline(always)]
    fn vector(self, simd: S) -> S::i16s {
        S::i16s::splat(simd, self)
    }
}

macro_rules! operators {
    ($type:ident with $other:ty: $($name:ident::$method:ident),*) => {$(
        impl<S: Simd> $name<$other> for $type<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: $other) -> Self {
                Self($name::$method(self.0, other.0))
            }
        }
    )*};
}

macro_rules! operators_with_numbers {
    ($($name:ident::$method:ident),*) => {$(
        operators!(Lanes with Lanes<S>: $name::$method);

        impl<S: Simd> $name<i16> for Lanes<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: i16) -> Self {
                $name::$method(self, Self::splat(self.simd(), other))
            }
        }
    )*};
}

macro_rules! assignments {
    ($type:ident: $($name:ident::$method:ident from $base:ident::$base_method:ident),*) => {$(
        impl<S: Simd, T> $name<T> for $type<S> where Self: $base<T, Output = Self> {
            #[inline(always)]
            fn $method(&mut self, other: T) {
                *self = $base::$base_method(*self, other);
            }
        }
    )*};
}

operators_with_numbers!(Add::add, Sub::sub, Mul::mul, BitAnd::bitand, BitOr::bitor, BitXor::bitxor);
operators!(Mask with Mask<S>: BitAnd::bitand, BitOr::bitor, BitXor::bitxor);
assignments!(Lanes: AddAssign::add_assign from Add::add, SubAssign::sub_assign from Sub::sub);
assignments!(Lanes: BitAndAssign::bitand_assign from BitAnd::bitand, BitOrAssign::bitor_assign from BitOr::bitor);
assignments!(Mask: BitAndAssign::bitand_assign from BitAnd::bitand, BitOrAssign::bitor_assign from BitOr::bitor);

impl<S: Simd> BitAnd<Mask<S>> for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, mask: Mask<S>) -> Self {
        if Mask::<S>::HAS_OWN_REGISTERS { mask.select(self, 0) } else { self & mask.to_ones() }
    }
}

impl<S: Simd> Add<Mask<S>> for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, mask: Mask<S>) -> Self {
        if Mask::<S>::HAS_OWN_REGISTERS { mask.select(self + 1, self) } else { self - mask.to_ones() }
    }
}

impl<S: Simd> Sub<Mask<S>> for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, mask: Mask<S>) -> Self {
        if Mask::<S>::HAS_OWN_REGISTERS { mask.select(self - 1, self) } else { self + mask.to_ones() }
    }
}

impl<S: Simd> Neg for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::zero(self.simd()) - self
    }
}

impl<S: Simd> Not for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl<S: Simd> Not for Mask<S> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl<S: Simd> Shl<u32> for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn shl(self, steps: u32) -> Self {
        Self(self.0 << steps)
    }
}

/// It shifts zeros in, since the top bit may be a cell.
impl<S: Simd> Shr<u32> for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, steps: u32) -> Self {
        Self((self.0.cast_unsigned() >> steps).cast_signed())
    }
}

/// The remainder changes no index, and saves the bounds check.
impl<S: Simd> Index<usize> for Lanes<S> {
    type Output = i16;

    #[inline(always)]
    fn index(&self, lane: usize) -> &i16 {
        &self.0[lane % Self::COUNT]
    }
}

impl<S: Simd> IndexMut<usize> for Lanes<S> {
    #[inline(always)]
    fn index_mut(&mut self, lane: usize) -> &mut i16 {
        &mut self.0[lane % Self::COUNT]
    }
}
