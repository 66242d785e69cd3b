# Delivery rules. They change, so each has the month in which it was read and its source.
# safe_margins are fractions of the frame to keep clear of text: left, top, right, bottom.

amazon-ads:
  read: 2027-01
  source: second-hand reports of Amazon's Sponsored Brands and online video rules
  aspect: 16:9
  aspects: [16:9]
  heights: [720, 1080, 2160]
  min_seconds: 6
  max_seconds: 45
  max_megabytes: 500
  min_video_kbps: 4000
  min_audio_kbps: 96
  bars_banned: true
  safe_margins: [0.05, 0.07, 0.05, 0.22]
  untestable:
    - the product appears within 2 s
    - no text at the lower right

amazon-listing:
  read: 2027-01
  source: second-hand reports of Amazon's listing video rules
  aspect: 16:9
  min_short_side: 720
  advised_max_seconds: 59
  offers_banned: true
  untestable:
    - no prices, promotions or URLs

tiktok:
  read: 2027-01
  source: TikTok's ad help; the margins are second-hand
  aspect: 9:16
  aspects: [9:16]
  min_short_side: 540
  min_seconds: 5
  max_seconds: 60
  max_megabytes: 500
  min_video_kbps: 516
  safe_margins: [0.06, 0.08, 0.14, 0.23]
  untestable:
    - text stays clear of the app's buttons

reels:
  read: 2027-01
  source: second-hand reports of Instagram's rules
  aspect: 9:16
  aspects: [9:16]
  min_fps: 23
  max_fps: 60
  min_seconds: 3
  max_video_kbps: 25000
  closed_gop: true
  fast_start: true
  edit_lists_banned: true
  safe_margins: [0.06, 0.14, 0.06, 0.35]
  untestable:
    - text stays clear of the app's buttons

youtube:
  read: 2027-01
  source: YouTube Help 1722171
  aspect: 16:9
  h264_high_aac: true
  closed_gop: true
  fast_start: true
  edit_lists_banned: true
  advised_video_kbps: 8000

shorts:
  read: 2027-01
  source: YouTube Help 1722171; the margins are TikTok's, whose buttons lie in the same places
  aspect: 9:16
  max_aspect: 1
  h264_high_aac: true
  closed_gop: true
  fast_start: true
  edit_lists_banned: true
  advised_video_kbps: 8000
  safe_margins: [0.06, 0.08, 0.14, 0.23]

taobao:
  read: 2027-01
  source: second-hand reports from 2022
  aspect: 3:4
  min_short_side: 720
  max_seconds: 60
  advised_min_seconds: 9
  advised_max_seconds: 30
  max_megabytes: 300

etsy:
  read: 2027-01
  source: second-hand reports of Etsy's listing video rules
  aspect: 1:1
  min_aspect: 0.5
  max_aspect: 2
  min_seconds: 5
  max_seconds: 15
  max_megabytes: 100
  sound_removed: true

shopify:
  read: 2027-01
  source: second-hand reports of Shopify's product media rules
  aspect: 1:1
  max_seconds: 600
  max_megabytes: 1000
  max_short_side: 2160
