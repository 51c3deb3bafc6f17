# What the soundtrack manager may cost with eight cues running. Its two ways in are the engine's alarm and a
# song's row callback, and each figure includes all that the engine and the game do on its behalf.
# Each pair of limits adds up to 1% of a frame, which is 2,808 cycles.
rom: ../../build/guest/demo.elf
scenarios:
  - name: eight busy cues # Tune and Storm: MIDI notes, fades, scripts and callbacks
    frames: 1800
    keys: 10:A
    skip: 30
    budgets:
      functions:
        manager_attend: {mean: 2694}
        track_enter_row: {mean: 114}
  - name: eight steady cues # Tune and Organ
    frames: 480
    keys: 10:A,20:A,100:A
    skip: 180
    budgets:
      functions:
        manager_attend: {max: 0.64%}
        track_enter_row: {max: 0.36%}
