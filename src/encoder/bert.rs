//! How does BERT turn tokens into vectors? Devlin and others (2019), on rten's kernels.
//!
//! Products add their terms in one order on every processor, and the other sums are ours, so
//! replicas agree.

use half::f16;
use half::slice::HalfFloatSliceExt;
use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::SimdUnaryOp;
use rten_tensor::prelude::*;
use rten_tensor::{Matrix, NdTensorView};
use rten_vecmath::{Exp, Gelu};

use super::pretrained::{Sizes, WEIGHTS, fault, unsupported};
use super::{EncoderError, MARKERS, Pretrained};
use crate::math::{LANES, dot, sum, vectorised};

/// The largest table by far, so it stays in half precision where the model file put it.
const WORDS: &str = "embeddings.word_embeddings.weight";

pub struct Bert {
    /// How many tokens it has vectors for.
    pub tokens: usize,
    /// Each position's vector plus the first segment's.
    positions: Vec<f32>,
    norm: Norm,
    layers: Vec<Layer>,
}

struct Layer {
    query_key_value: [Dense; 3],
    attended: (Dense, Norm),
    widen: Dense,
    narrow: (Dense, Norm),
}

struct Dense {
    weight: PackedBMatrix<f32>,
    bias: Vec<f32>,
}

struct Norm {
    weight: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl Bert {
    pub fn new(pretrained: &Pretrained) -> Result<Self, EncoderError> {
        let Sizes { hidden_size: width, intermediate_size: wide, .. } = pretrained.sizes;
        let (heads, epsilon) =
            (pretrained.sizes.num_attention_heads, pretrained.sizes.layer_norm_eps);
        let sizes = [width, wide, heads, pretrained.window];
        let is_runnable = sizes.iter().all(|size| (1..1 << 16).contains(size))
            && [LANES, heads].iter().all(|&part| width.is_multiple_of(part))
            && pretrained.window > MARKERS
            && epsilon > 0.0;
        if !is_runnable {
            return Err(unsupported("a model of these sizes"));
        }
        let gemm = GemmExecutor::<f32>::new();
        let exactly = |name: String, length| rows(pretrained, &name, length, 1..=1).map(widen);
        let dense = |name: String, inputs, outputs| {
            let weight = exactly(format!("{name}.weight"), outputs * inputs)?;
            let weight =
                gemm.prepack_b(Matrix::from_data([outputs, inputs], &*weight).transposed());
            Ok(Dense { weight, bias: exactly(format!("{name}.bias"), outputs)? })
        };
        let norm = |name: String| {
            let [weight, bias] =
                ["weight", "bias"].map(|part| exactly(format!("{name}.LayerNorm.{part}"), width));
            Ok(Norm { weight: weight?, bias: bias?, epsilon })
        };
        let layer = |number| {
            let at = |part: &str| format!("encoder.layer.{number}.{part}");
            let [query, key, value] = ["query", "key", "value"]
                .map(|part| dense(at(&format!("attention.self.{part}")), width, width));
            Ok(Layer {
                query_key_value: [query?, key?, value?],
                attended: (
                    dense(at("attention.output.dense"), width, width)?,
                    norm(at("attention.output"))?,
                ),
                widen: dense(at("intermediate.dense"), width, wide)?,
                narrow: (dense(at("output.dense"), wide, width)?, norm(at("output"))?),
            })
        };
        let layers =
            (0..pretrained.sizes.num_hidden_layers).map(layer).collect::<Result<_, _>>()?;

        let table = |name, least| rows(pretrained, name, width, least..=usize::MAX);
        let mut positions =
            widen(table("embeddings.position_embeddings.weight", pretrained.window)?);
        let segment = widen(&table("embeddings.token_type_embeddings.weight", 1)?[..width]);
        positions.chunks_exact_mut(width).for_each(|position| add(position, &segment));
        let (tokens, norm) = (table(WORDS, 1)?.len() / width, norm("embeddings".into())?);
        Ok(Self { tokens, positions, norm, layers })
    }

    /// Each token's vector, end to end. `ids` must fit the window.
    pub fn run(&self, pretrained: &Pretrained, ids: &[u32]) -> Vec<f32> {
        let (width, words) = (pretrained.width(), pretrained.tensors[WORDS].0.as_chunks().0);
        let mut state: Vec<f32> =
            ids.iter().flat_map(|&id| widen(&words[id as usize * width..][..width])).collect();
        self.norm.apply(&mut state, &self.positions);
        for layer in &self.layers {
            let parts = layer.query_key_value.each_ref().map(|dense| dense.apply(&state));
            let attended = attend(&parts, ids.len(), pretrained.sizes.num_attention_heads);
            layer.attended.1.apply(&mut state, &layer.attended.0.apply(&attended));
            let mut wide = layer.widen.apply(&state);
            Gelu {}.map_mut(&mut wide);
            layer.narrow.1.apply(&mut state, &layer.narrow.0.apply(&wide));
        }
        state
    }
}

impl Dense {
    fn apply(&self, input: &[f32]) -> Vec<f32> {
        let inputs = self.weight.rows();
        let input = Matrix::from_data([input.len() / inputs, inputs], input);
        let options = GemmOptions { bias: Some(BiasVector::Row(&self.bias)), ..Default::default() };
        product(input, GemmInputB::Packed(&self.weight), options)
    }
}

/// Scaled dot-product attention. A column of `weights` is one query, so that the softmax runs
/// down the columns, on all of them at once.
fn attend(parts: &[Vec<f32>; 3], tokens: usize, heads: usize) -> Vec<f32> {
    let size = parts[0].len() / tokens / heads;
    let mut attended = vec![0.0; parts[0].len()];
    for head in 0..heads {
        let [query, key, value] = parts.each_ref().map(|part| {
            NdTensorView::from_data([tokens, heads, size], &part[..]).slice((.., head))
        });
        let scaled = GemmOptions { alpha: (size as f32).sqrt().recip(), ..Default::default() };
        let mut weights = product(key, GemmInputB::Unpacked(query.transposed()), scaled);
        let totals = exponentiate(&mut weights, tokens);
        let weights = GemmInputB::Unpacked(Matrix::from_data([tokens, tokens], &*weights));
        let mixed = product(value.transposed(), weights, GemmOptions::default());
        for (token, row) in attended.chunks_exact_mut(heads * size).enumerate() {
            let share = totals[token].recip();
            for (at, value) in row[head * size..][..size].iter_mut().enumerate() {
                *value = share * mixed[at * tokens + token];
            }
        }
    }
    attended
}

fn product(a: Matrix<f32>, b: GemmInputB<f32>, options: GemmOptions<f32, f32, f32>) -> Vec<f32> {
    let mut product = vec![0.0; a.size(0) * b.cols()];
    GemmExecutor::<f32>::new()
        .gemm(&mut product, GemmInputA::Unpacked(a), b, options)
        .expect("sizes were checked on loading");
    product
}

impl Norm {
    /// Adds `more` to `state`, and normalises each token's vector.
    fn apply(&self, state: &mut [f32], more: &[f32]) {
        let width = self.weight.len();
        vectorised(
            #[inline(always)]
            || {
                add(state, more);
                for row in state.chunks_exact_mut(width) {
                    let mean = sum(row) / width as f32;
                    row.iter_mut().for_each(|value| *value -= mean);
                    let scale = (dot(row, row) / width as f32 + self.epsilon).sqrt().recip();
                    for ((value, weight), bias) in row.iter_mut().zip(&self.weight).zip(&self.bias)
                    {
                        *value = *value * scale * weight + bias;
                    }
                }
            },
        );
    }
}

/// The softmax of each column, but for the division: returns the columns' totals.
fn exponentiate(scores: &mut [f32], columns: usize) -> Vec<f32> {
    let (mut highest, mut totals) = (vec![f32::MIN; columns], vec![0.0; columns]);
    vectorised(
        #[inline(always)]
        || {
            for row in scores.chunks_exact(columns) {
                highest.iter_mut().zip(row).for_each(|(most, &score)| *most = most.max(score));
            }
            for row in scores.chunks_exact_mut(columns) {
                // The floor keeps weights out of the subnormal range, where products are slow.
                row.iter_mut()
                    .zip(&highest)
                    .for_each(|(score, most)| *score = (*score - most).max(-60.0));
            }
            Exp {}.map_mut(scores);
            scores.chunks_exact(columns).for_each(|row| add(&mut totals, row));
        },
    );
    totals
}

#[inline(always)]
fn add(sum: &mut [f32], more: &[f32]) {
    sum.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}

/// A tensor that has an allowed number of rows of `width` finite values.
fn rows<'a>(
    pretrained: &'a Pretrained,
    name: &str,
    width: usize,
    allowed: std::ops::RangeInclusive<usize>,
) -> Result<&'a [[u8; 2]], EncoderError> {
    let values = pretrained.tensors.get(name).map_or(&[][..], |bytes| bytes.0.as_chunks().0);
    let is_finite =
        values.iter().fold(true, |all, &value| all & f16::from_le_bytes(value).is_finite());
    if is_finite && values.len().is_multiple_of(width) && allowed.contains(&(values.len() / width))
    {
        Ok(values)
    } else {
        Err(fault(
            WEIGHTS,
            format!("{name} is missing, out of range, or not the size in config.json"),
        ))
    }
}

fn widen(halves: &[[u8; 2]]) -> Vec<f32> {
    Vec::from_iter(halves.iter().copied().map(f16::from_le_bytes)).to_f32_vec()
}
