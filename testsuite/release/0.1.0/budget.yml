# Timing budgets for `gbascope check`, from a measured run with 10% of headroom.
# Paths are relative to this file. A limit is in cycles, or a share of a frame such as 12%.
rom: 'city.elf'
scenarios:
  - name: main
    frames: 12
    skip: 1  # start-up frames, left out of budgets and findings
    input: 'played.keys'
    budgets:
      mixer: {mean: 20524, p99: 22587, max: 22587}  # measured 18658, 20533 and 20533
      busy: {mean: 143222, p99: 227515, max: 227515}  # measured 130201, 206831 and 206831
      irq_latency:
        vblank: 58  # measured 38
      findings:  # allowed counts; other errors fail, and other warnings pass
        lag_frame: {warning: 0}
      functions:
        'move_sparks': {max: 204248}
        'clear_words': {max: 72936}
        'main': {max: 227377}
    expect:  # `gbascope check --update` records these
      screenshots: {12: golden/main.png}
      audio: golden/main.wav
