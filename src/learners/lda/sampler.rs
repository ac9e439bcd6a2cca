//! Which topic does each token belong to? Collapsed Gibbs sampling, in time that grows with the
//! topics a word has rather than the topics there are.
//!
//! A topic's chance is `(n_wz + β) × pull_z`, where `pull_z = (n_dz + α) / (n_z + Vβ)`. As in Yao,
//! Mimno and McCallum's SparseLDA, the `n_wz` part is summed over the word's few topics, and the
//! `β` part is kept as a running total and is seldom drawn.

use std::iter;

use rand::RngExt;

use super::space::Space;
use super::{BETA, Document};
use crate::math::{Ragged, Random};

/// A word's slots are summed this many at a time; the unused ones hold a count of zero.
const GROUP: usize = 4;
/// The pulls are searched in this many interleaved columns.
const COLUMNS: usize = 16;

#[derive(Clone, Copy, Default)]
struct Slot {
    topic: u32,
    count: f32,
}

#[derive(Clone, Copy)]
struct Word {
    first_slot: u32,
    used_slots: u32,
}

#[derive(Clone, Copy)]
struct Token {
    word: u32,
    /// The slot that counts it, and so its topic.
    slot: u32,
}

/// The state of the chain: a topic for each token, and the counts that follow from them.
pub struct Sampler {
    alpha: f32,
    tokens: Vec<Token>,
    lengths: Vec<usize>,
    words: Vec<Word>,
    slots: Vec<Slot>,
    /// `n_z + Vβ`.
    sizes: Vec<f64>,
    /// `n_dz + α` for the current call, and `α` between calls.
    in_call: Vec<f32>,
    /// Padded with zeros to whole rows of [`COLUMNS`].
    pulls: Vec<f32>,
    total_pull: f64,
    random: Random,
    sweeps: usize,
}

impl Sampler {
    /// Starts from random topics. `concentration` is the sum of α over the topics.
    pub fn new(
        calls: &Ragged<(u32, u32)>,
        words: usize,
        topics: usize,
        concentration: f32,
        mut random: Random,
    ) -> Self {
        let mut frequencies = vec![0; words];
        calls
            .items()
            .iter()
            .for_each(|&(word, count)| frequencies[word as usize] += count as usize);
        let mut slots = 0;
        let words = frequencies.iter().map(|&frequency| {
            let first_slot = slots as u32;
            slots += frequency.min(topics).next_multiple_of(GROUP);
            Word { first_slot, used_slots: 0 }
        });
        let words = words.collect();
        let smoothing =
            BETA * frequencies.iter().filter(|&&frequency| frequency > 0).count() as f32;
        let alpha = concentration / topics as f32;
        let drawn: Vec<u32> =
            tokens(calls.items()).map(|_| random.random_range(0..topics as u32)).collect();
        let mut sampler = Self {
            alpha,
            tokens: Vec::with_capacity(drawn.len()),
            lengths: calls.iter().map(|call| tokens(call).count()).collect(),
            words,
            slots: vec![Slot::default(); slots],
            sizes: vec![smoothing.into(); topics],
            in_call: vec![alpha; topics],
            pulls: vec![0.0; topics.next_multiple_of(COLUMNS)],
            total_pull: 0.0,
            random,
            sweeps: 0,
        };
        for (word, topic) in tokens(calls.items()).zip(drawn) {
            let slot = sampler.slot_for(word, topic);
            sampler.slots[slot].count += 1.0;
            sampler.sizes[topic as usize] += 1.0;
            sampler.tokens.push(Token { word, slot: slot as u32 });
        }
        (0..topics).for_each(|topic| sampler.shift(topic as u32, 0.0, 0.0));
        sampler
    }

    /// Draws a new topic for every token.
    pub fn sweep(&mut self) {
        let mut tokens = std::mem::take(&mut self.tokens);
        let mut rest = &mut tokens[..];
        for call in 0..self.lengths.len() {
            let call = rest.split_off_mut(..self.lengths[call]).unwrap_or_default();
            call.iter().for_each(|token| self.shift(self.topic_of(token), 1.0, 0.0));
            call.iter_mut().for_each(|token| self.draw(token));
            for token in call {
                let topic = self.topic_of(token);
                self.in_call[topic as usize] = self.alpha;
                self.shift(topic, 0.0, 0.0);
            }
        }
        self.tokens = tokens;
        self.sweeps += 1;
        // Words shed topics quickly at first, and slowly later.
        if self.sweeps.is_power_of_two() || self.sweeps.is_multiple_of(8) {
            self.compact();
        }
    }

    /// The topic of each token, call by call and word by word.
    pub fn topics(&self) -> impl Iterator<Item = u32> {
        self.tokens.iter().map(|token| self.topic_of(token))
    }

    /// The counts as they stand.
    pub fn space(&self) -> Space {
        let counts = self.words.iter().map(|word| {
            let slots = &self.slots[word.first_slot as usize..][..word.used_slots as usize];
            slots.iter().filter(|slot| slot.count > 0.0).map(|slot| (slot.topic, slot.count as u32))
        });
        Space::new(self.sizes.len(), counts.collect())
    }

    #[inline(always)]
    fn topic_of(&self, token: &Token) -> u32 {
        self.slots[token.slot as usize].topic
    }

    #[inline(always)]
    fn shift(&mut self, topic: u32, in_call: f32, size: f64) {
        let topic = topic as usize;
        self.in_call[topic] += in_call;
        self.sizes[topic] += size;
        let pull = self.in_call[topic] / self.sizes[topic] as f32;
        self.total_pull += f64::from(pull) - f64::from(self.pulls[topic]);
        self.pulls[topic] = pull;
    }

    #[inline(always)]
    fn draw(&mut self, token: &mut Token) {
        let (own, Word { first_slot, used_slots }) =
            (token.slot as usize, self.words[token.word as usize]);
        let Slot { topic, count } = self.slots[own];
        let slots =
            &self.slots[first_slot as usize..][..(used_slots as usize).next_multiple_of(GROUP)];
        let mut sums = [0.0; GROUP];
        for group in slots.as_chunks::<GROUP>().0 {
            for (sum, slot) in sums.iter_mut().zip(group) {
                *sum += slot.count * self.pulls[slot.topic as usize];
            }
        }
        // Most tokens keep their topic, so the counts are corrected for the token's absence here
        // and are changed only if it moves.
        let pull = self.pulls[topic as usize];
        let pull_without =
            (self.in_call[topic as usize] - 1.0) / (self.sizes[topic as usize] - 1.0) as f32;
        let stay = (count - 1.0 + BETA) * pull_without;
        let known = (sums[0] + sums[1]) + (sums[2] + sums[3]) - count * pull;
        let novel = BETA * (self.total_pull as f32 - pull);
        let mut point = self.random.random::<f32>() * (stay + known + novel) - stay;
        if point < 0.0 {
            return;
        }

        self.pulls[topic as usize] = 0.0;
        let passed = slots.iter().position(|slot| {
            point -= slot.count * self.pulls[slot.topic as usize];
            point < 0.0
        });
        self.slots[own].count -= 1.0;
        let slot = match passed {
            Some(slot) => first_slot as usize + slot,
            None => self.slot_for(token.word, self.topic_by_pull(point / BETA).unwrap_or(topic)),
        };
        self.pulls[topic as usize] = pull;
        self.slots[slot].count += 1.0;
        token.slot = slot as u32;
        self.shift(topic, -1.0, -1.0);
        self.shift(self.slots[slot].topic, 1.0, 1.0);
    }

    /// The topic at `point` along the pulls; `None` if rounding carries it past the end.
    fn topic_by_pull(&self, mut point: f32) -> Option<u32> {
        let rows = self.pulls.as_chunks::<COLUMNS>().0;
        let sums = rows.iter().fold([0.0; COLUMNS], |sums, row| {
            std::array::from_fn(|column| sums[column] + row[column])
        });
        let mut holds_point = |length: f32| {
            let holds = point < length;
            point -= if holds { 0.0 } else { length };
            holds
        };
        let column = sums.into_iter().position(&mut holds_point)?;
        let row = rows.iter().position(|row| holds_point(row[column]))?;
        Some((row * COLUMNS + column) as u32)
    }

    /// The word's slot for a topic: the one it has, else an emptied one, else a new one.
    fn slot_for(&mut self, word: u32, topic: u32) -> usize {
        let word = &mut self.words[word as usize];
        let used = &self.slots[word.first_slot as usize..][..word.used_slots as usize];
        let found = used
            .iter()
            .position(|slot| slot.topic == topic)
            .or_else(|| used.iter().position(|slot| slot.count == 0.0));
        let slot = word.first_slot as usize + found.unwrap_or(used.len());
        word.used_slots += u32::from(found.is_none());
        self.slots[slot].topic = topic;
        slot
    }

    /// Drops emptied slots and puts each word's commonest topics first, which shortens searches.
    fn compact(&mut self) {
        let mut moved_to = vec![0; self.slots.len()];
        let mut kept = Vec::new();
        for word in &mut self.words {
            let slots = &mut self.slots[word.first_slot as usize..][..word.used_slots as usize];
            kept.clear();
            kept.extend(
                (word.first_slot..).zip(slots.iter().copied()).filter(|(_, slot)| slot.count > 0.0),
            );
            kept.sort_by(|a, b| b.1.count.total_cmp(&a.1.count));
            slots.fill(Slot::default());
            for (new, &(old, slot)) in kept.iter().enumerate() {
                slots[new] = slot;
                moved_to[old as usize] = word.first_slot + new as u32;
            }
            word.used_slots = kept.len() as u32;
        }
        self.tokens.iter_mut().for_each(|token| token.slot = moved_to[token.slot as usize]);
    }
}

fn tokens(call: &Document) -> impl Iterator<Item = u32> {
    call.iter().flat_map(|&(word, count)| iter::repeat_n(word, count as usize))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{argmax, stream};

    #[test]
    fn planted_topics_are_recovered() {
        // Five topics of ten words each; a call mixes two neighbouring topics.
        let mut random = stream(1, 0);
        let calls = (0..300).map(|call| {
            let mut counts = [0; 50];
            for token in 0..30 {
                counts[(call + usize::from(token < call % 13)) % 5 * 10
                    + random.random_range(0..10)] += 1;
            }
            (0..).zip(counts).filter(|&(_, count)| count > 0)
        });
        let mut sampler = Sampler::new(&calls.collect(), 50, 5, 5.0, stream(1, 1));
        (0..200).for_each(|_| sampler.sweep());
        let space = sampler.space();

        let mut planted: Vec<Vec<u32>> = space.top_words(10);
        planted.iter_mut().for_each(|words| words.sort_unstable());
        planted.sort();
        assert_eq!(planted.concat(), (0..50).collect::<Vec<_>>());

        let mixture = space.infer(&[(3, 2), (4, 1), (25, 1)]);
        let (topic, share) = mixture[argmax(mixture.iter().map(|entry| entry.1))];
        assert!(space.top_words(10)[topic as usize].contains(&3) && (share - 0.75).abs() < 0.02);
    }

    /// With three tokens and two topics the posterior can be enumerated.
    #[test]
    fn samples_follow_the_exact_posterior() {
        let calls: Ragged<_> = [vec![(0, 1), (1, 1)], vec![(0, 1)]].into_iter().collect();
        let (alpha, beta) = (0.5, f64::from(BETA));
        let rising =
            |base: f64, count: usize| (0..count).map(|step| base + step as f64).product::<f64>();
        let weight = |state: usize| {
            let in_topic = |topic| {
                let [a, b, c] = [0, 1, 2].map(|token| usize::from(state >> token & 1 == topic));
                rising(alpha, a + b) * rising(alpha, c) * rising(beta, a + c) * rising(beta, b)
                    / rising(2.0 * beta, a + b + c)
            };
            in_topic(0) * in_topic(1)
        };
        let mut sampler = Sampler::new(&calls, 2, 2, 1.0, stream(1, 0));
        let mut visits = [0.0; 8];
        for _ in 0..200_000 {
            sampler.sweep();
            visits[sampler
                .topics()
                .enumerate()
                .map(|(token, topic)| (topic as usize) << token)
                .sum::<usize>()] += 1.0;
        }
        let total: f64 = (0..8).map(weight).sum();
        for state in 0..4 {
            // A state and its mirror image are equally likely, and slow to trade places.
            let (seen, expected) =
                ((visits[state] + visits[7 - state]) / 200_000.0, 2.0 * weight(state) / total);
            assert!((seen / expected - 1.0).abs() < 0.1, "{seen} against {expected}");
        }
    }
}
