//! Numbers of up to eight characters, which are most of an expression table's, read with no loop.

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
const POWERS: [f32; 8] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7];

/// The first `length` bytes of a little-endian word, if they are digits with at most one decimal
/// `mark` and a leading minus. The digits and the power of ten are exact in single precision, so
/// their quotient is rounded just as a full parser would round it.
#[inline]
pub(crate) fn parse(length: usize, bytes: u64, mark: u8) -> Option<f32> {
    let minus = usize::from(bytes as u8 == b'-');
    if length > 8 || length <= minus {
        return None;
    }
    // The last character is now the highest byte, and the bytes before the first digit are zero.
    let digits = ((bytes >> (8 * minus)) ^ (EACH_BYTE * 0x30)) << (8 * (8 + minus - length));
    let others = ((digits.wrapping_add(EACH_BYTE * 0x76) | digits) >> 7) & EACH_BYTE;
    let (digits, decimals) = if others == 0 {
        (digits, 0)
    } else {
        let place = others.trailing_zeros();
        if others != 1 << place || (digits >> place) as u8 != mark ^ 0x30 || length == minus + 1 {
            return None;
        }
        let (before, after) = (digits & (others - 1), digits >> place >> 8 << 8 << place);
        (before << 8 | after, 7 - place as usize / 8)
    };
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    let value = (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i32 as f32 / POWERS[decimals];
    Some(f32::from_bits(value.to_bits() | (minus as u32) << 31))
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::parse;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn agrees_with_the_standard_library(cell in "-?[0-9]{0,9}[.]?[0-9]{0,7}|[-0-9.,/:e é]{0,6}", rest in "[-0-9.\t]{8}") {
            let bytes = u64::from_le_bytes(*format!("{cell}{rest}").as_bytes().first_chunk().unwrap());
            let expected = cell.parse::<f32>().ok().filter(|_| cell.len() <= 8 && !cell.contains('e'));
            prop_assert_eq!(parse(cell.len(), bytes, b'.').map(f32::to_bits), expected.map(f32::to_bits));
        }
    }
}
