#![no_std]
#![allow(long_running_const_eval)]

pub mod oven {
    pub struct Cold;
    pub struct Shelf<Below>(Below);
    pub struct Top<T>(T);
    pub struct Bottom<T>(T);

    pub trait Heats<From> {}
    impl<From> Heats<From> for Cold {}
    impl<From, Below: Heats<Top<From>> + Heats<Bottom<From>>> Heats<From> for Shelf<Below> {}

    type Rack<Below> = Shelf<Shelf<Shelf<Shelf<Shelf<Shelf<Shelf<Below>>>>>>>;
    type Oven = Shelf<Shelf<Shelf<Rack<Rack<Cold>>>>>;

    fn light<Kind: Heats<()>>() {}

    pub fn preheat() {
        light::<Oven>()
    }
}

pub mod dough {
    pub const STARTER: u32 = {
        let (mut yeast, mut hours) = (1u32, 0);
        while !matches!(hours, 250_000) {
            yeast = yeast ^ hours;
            hours = hours + 1;
        }
        yeast
    };
}

pub mod tray {
    #[inline(never)]
    pub fn fill<const ROLLS: usize>(tray: &mut [u32; ROLLS], mut dough: u32) {
        let mut at = 0;
        while at != ROLLS {
            dough = dough + tray[at];
            tray[at] = dough;
            at = at + 1;
        }
    }

    pub fn bake(small: &mut [u32; 24], large: &mut [u32; 48]) {
        fill(small, crate::dough::STARTER);
        fill(large, 1);
    }
}
