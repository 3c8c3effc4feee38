//! A list of messages that is as quick to change at its front as at its back.
//!
//! A queue loses its first message at every turn, for which a `Vec` would move all the others. A
//! `VecDeque` would not, but it can't be lent as one slice.

use std::ops::{Deref, Range};

use crate::{Message, Role, Source};

#[derive(Debug, Clone, Default)]
pub(super) struct MessageList {
    slots: Vec<Message>,
    /// How many slots at the front are empty.
    gap: usize,
}

impl MessageList {
    /// As `Vec::splice`, but it moves the messages on the shorter side of the range.
    pub(super) fn splice(&mut self, range: Range<usize>, inserted: &[Message]) -> Vec<Message> {
        let (inserted, end) = (inserted.iter().cloned(), self.gap + range.end);
        if self.len() - range.end <= range.start {
            return self.slots.splice(self.gap + range.start..end, inserted).collect();
        }
        let take = |slot| std::mem::replace(slot, empty_slot());
        let mut front: Vec<_> = self.slots[self.gap..end].iter_mut().map(take).collect();
        let removed = front.splice(range, inserted).collect();
        self.gap = end;
        let roomy = front.len() + self.len();
        if !(front.len()..=2 * roomy).contains(&self.gap) {
            self.slots.splice(..end, std::iter::repeat_with(empty_slot).take(roomy));
            self.gap = roomy;
        }
        self.gap -= front.len();
        self.slots[self.gap..][..front.len()].swap_with_slice(&mut front);
        removed
    }
}

fn empty_slot() -> Message {
    Message::new("", Role::User, Vec::new(), Source::default())
}

impl Deref for MessageList {
    type Target = [Message];

    fn deref(&self) -> &[Message] {
        &self.slots[self.gap..]
    }
}

impl PartialEq for MessageList {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_splices_as_a_vec_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut list, mut vec) = (MessageList::default(), Vec::new());
        for round in 0..3000 {
            let start = rng.usize(..=vec.len());
            let range = start..rng.usize(start..=vec.len().min(start + 3));
            let new =
                Vec::from_iter((0..rng.u8(..4)).map(|n| Message::user(format!("{round}.{n}"), "")));
            assert_eq!(list.splice(range.clone(), &new), Vec::from_iter(vec.splice(range, new)));
            assert_eq!(*list, *vec);
        }
    }
}
