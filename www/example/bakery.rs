//! The built-in example. `--cfg fixed` flattens the nested oven type, and adds a tray.
//! Both sides were recorded in this folder as below, and saved with `selftime save`. `warm-up.gz` has
//! only the events `query-provider,args,llvm`. Both files are gzipped with Zopfli.
//!
//!     rustc +nightly --crate-name bakery --crate-type lib -O -Ccodegen-units=1 --emit obj bakery.rs \
//!       -Zself-profile=. -Zself-profile-events=query-provider,generic-activity,artifact-sizes,args,llvm
#![no_std]
#![allow(long_running_const_eval, unexpected_cfgs)]

pub mod oven {
    pub struct Cold;
    pub struct Shelf<Below>(Below);
    pub struct Top<T>(T);
    pub struct Bottom<T>(T);

    pub trait Heats<From> {}
    impl<From> Heats<From> for Cold {}
    impl<From, Below: Heats<Top<From>> + Heats<Bottom<From>>> Heats<From> for Shelf<Below> {}

    type Rack<Below> = Shelf<Shelf<Shelf<Shelf<Shelf<Shelf<Shelf<Below>>>>>>>;
    #[cfg(not(fixed))]
    type Oven = Rack<Rack<Cold>>;
    #[cfg(fixed)]
    type Oven = Rack<Cold>;

    fn light<Kind: Heats<()>>() {}

    pub fn preheat() {
        light::<Oven>()
    }
}

pub mod dough {
    pub const STARTER: u32 = {
        let (mut yeast, mut hours) = (1, 0);
        while !matches!(hours, 40_000) {
            yeast = yeast + hours;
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

    pub fn bake(small: &mut [u32; 24], _large: &mut [u32; 48]) {
        fill(small, crate::dough::STARTER);
        #[cfg(fixed)]
        fill(_large, 1);
    }
}
