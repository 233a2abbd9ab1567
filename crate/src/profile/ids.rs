use serde::{Deserialize, Serialize};
use std::hash::Hash;

/// A position in one of the model's tables.
pub trait Id: Copy + Eq + Hash {
    const NONE: Self;
    fn at(index: usize) -> Self;
    fn index(self) -> usize;

    #[inline]
    fn is_none(self) -> bool {
        self == Self::NONE
    }
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub u32);

        impl Id for $name {
            const NONE: Self = Self(u32::MAX);

            #[inline]
            fn at(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// An interned text.
    NameId;
    /// A name together with its kind and origin.
    FrameId;
    /// A stack: one node of a call tree.
    NodeId;
    /// A span's key or argument, which only the profile's `KeyText` can spell.
    KeyId;
}

impl NodeId {
    /// The empty stack.
    pub const ROOT: Self = Self(0);
}

/// Two ids as one word, which is quicker to hash and compare.
#[inline(always)]
pub fn pair(first: impl Id, second: impl Id) -> u64 {
    (first.index() as u64) << 32 | second.index() as u64
}
