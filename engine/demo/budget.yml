# What the demo may cost. Emulated cycles are the same on every machine, so the margins are small.
rom: ../../build/guest/demo.elf
scenarios:
  - name: the tune
    frames: 1500
    skip: 20
    budgets:
      mixer: {mean: 25800, max: 36500}
      functions:
        snd_update: {mean: 29800, max: 53000}
        snd_vblank: {max: 380}
      hblank: {max: 180, min_slack: 80}
      findings: {lag_frame: 0, audio_drift: 0, hblank_overrun: 0}
  - name: the tune, a storm and the hum
    frames: 900
    keys: 20:A,30:B
    skip: 20
    budgets:
      mixer: {mean: 39800, max: 54500}
      busy: {max: 60%}
      findings: {lag_frame: 0, audio_drift: 0, hblank_overrun: 0}
