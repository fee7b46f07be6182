"""Keras's GRU and LSTM cells, run along unpadded texts and back again.

Each kernel serves one direction. `places` lists every text's tokens in the order of reading, as
rows of `from_words`: the words' products with the input weights. The cell is an LSTM if those have
four gates. The *tape* has a row for each token, with what the way back needs.
"""

from __future__ import annotations

from absa_cli.models.networks.arithmetic import (
    ONE,
    add_product,
    add_scaled,
    dot,
    flushed,
    inlined,
    kernel,
    sigmoid,
    tanh,
)
from absa_cli.support.arrays import Array

# Vectors in a row of the tape: the gates after their activation, and an LSTM's earlier memory.
TAPE_VECTORS = 5


@kernel
def run_forward(
    from_words: Array,
    places: Array,
    offsets: Array,
    recurrent: Array,
    bias: Array,
    states: Array,
    before: Array,
    tape: Array,
    from_state: Array,
) -> None:
    """Advance `states` (texts x 2 x units: output and memory) from zero to each text's end."""
    units = len(recurrent)
    for text in range(len(states)):
        output, memory = states[text, 0], states[text, 1]
        for step in range(offsets[text], offsets[text + 1]):
            earlier, from_word = before[step], from_words[places[step]]
            for unit in range(units):
                earlier[unit] = output[unit]
            for gate in range(len(bias)):
                from_state[gate] = bias[gate]
            add_product(from_state, earlier, recurrent)
            if len(bias) == 4 * units:
                _lstm(from_word, from_state, output, memory, tape[step])
            else:
                _gru(from_word, from_state, output, tape[step])


@kernel
def run_backward(
    by_word: Array,
    places: Array,
    offsets: Array,
    recurrent: Array,
    by_states: Array,
    before: Array,
    tape: Array,
    by_term: Array,
) -> None:
    """From the gradient of the last states, fill in those of `from_words` and each `from_state`."""
    units = len(recurrent)
    for text in range(len(by_states)):
        by_output, by_memory = by_states[text, 0], by_states[text, 1]
        for step in range(offsets[text + 1] - 1, offsets[text] - 1, -1):
            own, word = by_term[step], by_word[places[step]]
            if len(own) == 4 * units:
                _lstm_back(tape[step], by_output, by_memory, own, word)
            else:
                _gru_back(tape[step], before[step], by_output, own, word)
            for unit in range(units):
                by_output[unit] = flushed(by_output[unit] + dot(own, recurrent[unit]))


@inlined
def _lstm(from_word: Array, from_state: Array, output: Array, memory: Array, tape: Array) -> None:
    units = len(output)
    for gate in range(4 * units):
        total = from_word[gate] + from_state[gate]
        # One tanh serves all four gates: the candidate's own, and the others' sigmoid.
        tape[gate] = sigmoid(total + total if 2 * units <= gate < 3 * units else total)
    admit, keep, candidate = tape[:units], tape[units:], tape[2 * units :]
    emit, earlier = tape[3 * units :], tape[4 * units :]
    for unit in range(units):
        candidate[unit] += candidate[unit] - ONE
        earlier[unit] = memory[unit]
    for unit in range(units):
        memory[unit] = keep[unit] * earlier[unit] + admit[unit] * candidate[unit]
        output[unit] = emit[unit] * tanh(memory[unit])


@inlined
def _lstm_back(tape: Array, by_output: Array, by_memory: Array, own: Array, word: Array) -> None:
    units = len(by_output)
    admit, keep, candidate = tape[:units], tape[units:], tape[2 * units :]
    emit, earlier = tape[3 * units :], tape[4 * units :]
    by_admit, by_keep = own[:units], own[units:]
    by_candidate, by_emit = own[2 * units :], own[3 * units :]
    for unit in range(units):
        shown = tanh(keep[unit] * earlier[unit] + admit[unit] * candidate[unit])
        by_emit[unit] = by_output[unit] * shown * emit[unit] * (ONE - emit[unit])
        by_memory[unit] += by_output[unit] * emit[unit] * (ONE - shown * shown)
    for unit in range(units):
        admitted = by_memory[unit] * admit[unit]
        by_admit[unit] = admitted * candidate[unit] * (ONE - admit[unit])
        by_candidate[unit] = admitted * (ONE - candidate[unit] * candidate[unit])
    for unit in range(units):
        by_memory[unit] = flushed(by_memory[unit] * keep[unit])
        by_keep[unit] = by_memory[unit] * earlier[unit] * (ONE - keep[unit])
    by_output[:] = 0
    add_scaled(word, ONE, own)


@inlined
def _gru(from_word: Array, from_state: Array, output: Array, tape: Array) -> None:
    units = len(output)
    for gate in range(2 * units):
        tape[gate] = sigmoid(from_word[gate] + from_state[gate])
    keep, reset, candidate, past = tape[:units], tape[units:], tape[2 * units :], tape[3 * units :]
    word_term, state_term = from_word[2 * units :], from_state[2 * units :]
    for unit in range(units):
        past[unit] = reset[unit] * state_term[unit]
    for unit in range(units):
        candidate[unit] = tanh(word_term[unit] + past[unit])
        output[unit] = candidate[unit] + keep[unit] * (output[unit] - candidate[unit])


@inlined
def _gru_back(tape: Array, earlier: Array, by_output: Array, own: Array, word: Array) -> None:
    units = len(by_output)
    keep, reset, candidate, past = tape[:units], tape[units:], tape[2 * units :], tape[3 * units :]
    by_keep, by_reset, by_candidate = own[:units], own[units:], own[2 * units :]
    for unit in range(units):
        renewed = by_output[unit] * (ONE - keep[unit])
        by_keep[unit] = renewed * keep[unit] * (earlier[unit] - candidate[unit])
        by_candidate[unit] = renewed * (ONE - candidate[unit] * candidate[unit])
    for unit in range(units):
        by_reset[unit] = by_candidate[unit] * past[unit] * (ONE - reset[unit])
        by_output[unit] *= keep[unit]
    add_scaled(word, ONE, own)
    # The reset gate scales the state's part of the candidate, and not the word's.
    for unit in range(units):
        by_candidate[unit] *= reset[unit]
