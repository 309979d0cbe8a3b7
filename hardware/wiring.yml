# The panel's wiring, for WireViz. hardware/draw.sh makes wiring.svg from it.
options:
  fontname: DejaVu Sans

connectors:
  Pi:
    type: 40-pin header
    show_pincount: false
    pins: [11, 13, 15, 16, 18, 22, 32, 33, 36, 37, 29, 31, 39, 1, 3, 5]
    pinlabels: [GPIO17, GPIO27, GPIO22, GPIO23, GPIO24, GPIO25, GPIO12, GPIO13, GPIO16, GPIO26, GPIO5, GPIO6, GND, 3V3, GPIO2, GPIO3]
  R: {style: simple, type: 330 Ω, show_name: false}
  Ground: {style: simple, type: ground (join all of these), show_name: false}
  ship_light: {type: yellow LED, pins: [1, 2], pinlabels: [long leg, short leg], show_pincount: false}
  captain_light: {type: yellow LED, pins: [1, 2], pinlabels: [long leg, short leg], show_pincount: false}
  crew_light: {type: yellow LED, pins: [1, 2], pinlabels: [long leg, short leg], show_pincount: false}
  mate_light: {type: yellow LED, pins: [1, 2], pinlabels: [long leg, short leg], show_pincount: false}
  throw_1_light: {type: amber LED, pins: [1, 2], pinlabels: [long leg, short leg], show_pincount: false}
  throw_2_light: {type: amber LED, pins: [1, 2], pinlabels: [long leg, short leg], show_pincount: false}
  throw_3_light: {type: amber LED, pins: [1, 2], pinlabels: [long leg, short leg], show_pincount: false}
  stand_light: {type: green LED, pins: [1, 2], pinlabels: [long leg, short leg], show_pincount: false}
  attention_light: {type: red LED, pins: [1, 2], pinlabels: [long leg, short leg], show_pincount: false}
  buzzer: {type: passive piezo, pins: [1, 2], pinlabels: [plus, minus], show_pincount: false}
  stand_button: {type: normally open, pins: [1, 2], pinlabels: [one leg, other leg], show_pincount: false}
  undo_button: {type: normally open, pins: [1, 2], pinlabels: [one leg, other leg], show_pincount: false}
  display: {type: optional I2C OLED, pins: [1, 2, 3, 4], pinlabels: [VCC, SDA, SCL, GND], show_pincount: false}

cables:
  Cable:
    wirecount: 16
    gauge: 26 AWG
    length: 0.8
    colors: [BN, RD, OG, YE, GN, BU, VT, GY, WH, PK, TQ, OL, BK, RDWH, BUWH, YEWH]

connections:
  - [Pi: 11, Cable: 1, R., --, ship_light: 1]
  - [Pi: 13, Cable: 2, R., --, captain_light: 1]
  - [Pi: 15, Cable: 3, R., --, crew_light: 1]
  - [Pi: 16, Cable: 4, R., --, mate_light: 1]
  - [Pi: 18, Cable: 5, R., --, throw_1_light: 1]
  - [Pi: 22, Cable: 6, R., --, throw_2_light: 1]
  - [Pi: 32, Cable: 7, R., --, throw_3_light: 1]
  - [Pi: 33, Cable: 8, R., --, stand_light: 1]
  - [Pi: 36, Cable: 9, R., --, attention_light: 1]
  - [Pi: 37, Cable: 10, R., --, buzzer: 1]
  - [Pi: 29, Cable: 11, stand_button: 1]
  - [Pi: 31, Cable: 12, undo_button: 1]
  - [Pi: 39, Cable: 13, Ground.]
  - [Pi: 1, Cable: 14, display: 1]
  - [Pi: 3, Cable: 15, display: 2]
  - [Pi: 5, Cable: 16, display: 3]
  - [ship_light: 2, --, Ground.]
  - [captain_light: 2, --, Ground.]
  - [crew_light: 2, --, Ground.]
  - [mate_light: 2, --, Ground.]
  - [throw_1_light: 2, --, Ground.]
  - [throw_2_light: 2, --, Ground.]
  - [throw_3_light: 2, --, Ground.]
  - [stand_light: 2, --, Ground.]
  - [attention_light: 2, --, Ground.]
  - [buzzer: 2, --, Ground.]
  - [stand_button: 2, --, Ground.]
  - [undo_button: 2, --, Ground.]
  - [display: 4, --, Ground.]
