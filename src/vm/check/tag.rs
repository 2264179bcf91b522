//! What a checker knows about one value.

/// A value is plain, or was never set, or points into a variable. This is one number and not an
/// enum, because there is a tag for each cell of memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tag(u32);

const UNSET: u32 = 1 << 31;

impl Tag {
    pub const PLAIN: Tag = Tag(0);
    /// Memory that was never written. It gets an origin when it is loaded.
    pub const UNWRITTEN: Tag = Tag(u32::MAX);

    /// The distance from one variable to another. Adding it to a pointer leads into the other one.
    const DISTANCE: Tag = Tag(UNSET - 1);

    pub(super) fn unset(origin: usize) -> Tag {
        Tag(UNSET | origin as u32)
    }

    pub(super) fn pointer(variable: usize) -> Tag {
        Tag(variable as u32 + 1)
    }

    #[inline(always)]
    pub fn is_unset(self) -> bool {
        self.0 & UNSET != 0
    }

    #[inline(always)]
    pub(super) fn origin(self) -> Option<usize> {
        self.is_unset().then_some((self.0 & !UNSET) as usize)
    }

    #[inline(always)]
    pub(super) fn variable(self) -> Option<usize> {
        (1..Tag::DISTANCE.0)
            .contains(&self.0)
            .then(|| self.0 as usize - 1)
    }

    /// The tag of a sum. A pointer plus a plain number points into the same variable.
    #[inline(always)]
    pub fn plus(self, other: Tag) -> Tag {
        if self.0 == 0 || other.0 == 0 {
            Tag(self.0 | other.0)
        } else {
            self.mixed_with(other)
        }
    }

    /// The tag of a difference.
    #[inline(always)]
    pub fn minus(self, other: Tag) -> Tag {
        if other.0 == 0 {
            self
        } else if self != other && self.variable().and(other.variable()).is_some() {
            Tag::DISTANCE
        } else {
            self.mixed_with(other)
        }
    }

    /// The tag of any other result. It is no pointer.
    #[inline(always)]
    pub fn mixed_with(self, other: Tag) -> Tag {
        let larger = Tag(self.0.max(other.0));
        if larger.is_unset() {
            larger
        } else {
            Tag::PLAIN
        }
    }
}
