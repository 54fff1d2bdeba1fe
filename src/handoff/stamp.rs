//! Finds the facets of an entry that have been edited, and gives them their next version.
//!
//! `gsd`'s own edits and those made by hand go the same way: change the fields, then stamp.

use super::revision::{self, Facet, Stamp};
use super::{Item, fields};
use std::collections::BTreeSet;

impl Item {
    /// Returns the facets that had been edited.
    pub fn stamp(&mut self) -> Vec<Facet> {
        if self.forgotten {
            *self = self.erased();
            return Vec::new();
        }
        let mut edited = Vec::new();
        for facet in Facet::ALL {
            let was_edited = if facet.is_prose() {
                self.stamp_prose(facet)
            } else {
                self.stamp_value(facet)
            };
            if was_edited {
                edited.push(facet);
            }
        }
        if self.revision.is_closed && self.is_open() {
            self.revision.reopenings = self.revision.reopenings.saturating_add(1);
        }
        self.revision.is_closed = !self.is_open();
        edited
    }

    /// Whether a facet is as it was when it was last stamped. Not for prose.
    pub fn fits_its_stamp(&self, facet: Facet) -> bool {
        match self.revision.newest(facet) {
            Some(stamp) => stamp.digest == self.digest_of(facet),
            None => self.lacks(facet),
        }
    }

    fn stamp_value(&mut self, facet: Facet) -> bool {
        if self.fits_its_stamp(facet) {
            return false;
        }
        let digest = self.digest_of(facet);
        let newest = self.revision.newest(facet);
        let count = newest.map_or(0, |stamp| stamp.count).saturating_add(1);
        self.revision.current.retain(|stamp| stamp.facet != facet);
        self.revision.current.insert(Stamp {
            facet,
            count,
            digest,
        });
        true
    }

    fn stamp_prose(&mut self, facet: Facet) -> bool {
        let mut distinct = BTreeSet::new();
        let texts = self.prose(facet).filter(|text| distinct.insert(*text));
        self.set_prose(facet, texts.map(str::to_owned).collect());

        let mut digests: Vec<String> = self.prose(facet).map(revision::digest).collect();
        let cleared = revision::digest("");
        let revision = &mut self.revision;
        let stamped: BTreeSet<Stamp> = revision.of(facet).cloned().collect();
        let newest = stamped.last().map(|stamp| stamp.count);
        let last_replaced = revision.replaced.iter().rfind(|stamp| stamp.facet == facet);
        let last_replaced = last_replaced.map(|stamp| stamp.count);

        let mut known: BTreeSet<&String> = stamped.iter().map(|stamp| &stamp.digest).collect();
        known.remove(&cleared);
        // A merge relies on this: whatever replaced a text has a higher count.
        let is_in_order = last_replaced.is_none() || last_replaced < newest;
        if is_in_order && known == digests.iter().collect() {
            self.put_newest_first(facet);
            return false;
        }

        if digests.is_empty() {
            digests.push(cleared);
        }
        revision.current.retain(|stamp| stamp.facet != facet);
        revision.replaced.extend(stamped);
        let mut count = newest.max(last_replaced).unwrap_or(0);
        for digest in digests.into_iter().rev() {
            count = count.saturating_add(1);
            revision.current.insert(Stamp {
                facet,
                count,
                digest,
            });
        }
        true
    }

    fn put_newest_first(&mut self, facet: Facet) {
        let mut texts: Vec<String> = self.prose(facet).map(str::to_owned).collect();
        if texts.len() > 1 {
            texts.sort_by_cached_key(|text| {
                let digest = revision::digest(text);
                self.revision
                    .of(facet)
                    .rev()
                    .position(|stamp| stamp.digest == digest)
            });
            self.set_prose(facet, texts);
        }
    }

    /// The text or the context, followed by its rivals.
    pub fn prose(&self, facet: Facet) -> impl Iterator<Item = &str> {
        let (first, rivals) = match facet {
            Facet::Text => (Some(&self.text), &self.item_also),
            _ => (self.context.as_ref(), &self.context_also),
        };
        let texts = first.into_iter().chain(rivals).map(String::as_str);
        texts.filter(|text| !text.is_empty())
    }

    pub fn set_prose(&mut self, facet: Facet, texts: Vec<String>) {
        let mut texts = texts.into_iter();
        if facet == Facet::Text {
            self.text = texts.next().unwrap_or_default();
            self.item_also = texts.collect();
        } else {
            self.context = texts.next();
            self.context_also = texts.collect();
        }
    }

    /// Stands for the content of one facet. It is stored, so its spelling must not change.
    pub fn digest_of(&self, facet: Facet) -> String {
        let json = serde_json::to_string(&self.only(facet)).unwrap_or_default();
        revision::digest(&json)
    }

    /// Whether none of a facet's fields is set.
    pub fn lacks(&self, facet: Facet) -> bool {
        facet != Facet::State && self.only(facet) == Self::default()
    }

    pub fn agrees_on(&self, facet: Facet, other: &Self) -> bool {
        self.digest_of(facet) == other.digest_of(facet)
    }

    fn only(&self, facet: Facet) -> Self {
        let mut only = Self::default();
        only.copy_content(facet, self);
        only
    }

    /// An edit: the facet gets the other's content, and a new version at the next stamp.
    pub fn copy_content(&mut self, facet: Facet, other: &Self) {
        match facet {
            Facet::State => self.status = other.status.clone(),
            Facet::Text => self.text = other.text.clone(),
            Facet::Extra => self.extra = other.extra.clone(),
            _ => {}
        }
        fields::copy(facet, other.clone(), self);
    }

    /// No edit: the facet becomes the other's very version.
    pub fn copy_version(&mut self, facet: Facet, other: &Self) {
        self.copy_content(facet, other);
        let revision = &mut self.revision;
        revision.current.retain(|stamp| stamp.facet != facet);
        revision.current.extend(other.revision.of(facet).cloned());
        if facet.is_prose() {
            let replaced = other.revision.replaced.iter();
            let replaced = replaced.filter(|stamp| stamp.facet == facet);
            revision.replaced.retain(|stamp| stamp.facet != facet);
            revision.replaced.extend(replaced.cloned());
        }
        if facet == Facet::State {
            revision.is_closed = other.revision.is_closed;
            revision.reopenings = other.revision.reopenings;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::time::Time;
    use crate::handoff::Status;

    fn stamped() -> Item {
        let mut item = Item::new(Status::Next, "Fix it");
        item.stamp();
        item
    }

    #[test]
    fn a_stamp_is_spelt_as_stored_files_have_it() {
        assert_eq!(String::from(stamped().revision), "s1.f4ec85 t1.4c45f9");
    }

    #[test]
    fn only_what_was_edited_gets_a_new_version() {
        let mut item = stamped();
        assert_eq!(item.stamp(), []);
        item.human = true;
        item.text = "Fix it well".into();
        assert_eq!(item.stamp(), [Facet::Text, Facet::Human]);
        item.human = false;
        assert_eq!(item.stamp(), [Facet::Human]);
        assert_eq!(item.revision.edits(), 5);
    }

    #[test]
    fn opening_a_closed_entry_is_counted() {
        let mut item = stamped();
        for status in [Status::Done, Status::Blocking] {
            item.set_status(status, Time::from_seconds(1));
            item.stamp();
        }
        assert_eq!(item.revision.reopenings, 1);
    }
}
