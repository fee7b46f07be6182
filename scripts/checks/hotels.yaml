# The categories of oats_hotels in words, model-written from its training part alone.
# Of the full ones, these have 50 training opinions or more.
entities:
  HOTEL: hotel, resort, stay, overall experience, value for money, would recommend, come back
  SERVICE: service, staff, front desk, concierge, manager, friendly, rude
  LOCATION: location, neighbourhood, walking distance, close to, city centre, metro station
  ROOMS: room, suite, bedroom, bathroom, room size, clean room
  ROOM_AMENITIES: bed, pillows, shower, towels, television, air conditioning, toiletries
  FACILITIES: facilities, pool, gym, spa, parking, elevator, internet
  FOOD_DRINKS: breakfast, food, buffet, dinner, coffee, drinks
full:
  HOTEL#GENERAL: hotel, stay, overall experience, would recommend, come back, never again
  HOTEL#PRICES: price, value for money, expensive, cheap, rate
  HOTEL#DESIGN_FEATURES: building, lobby, architecture, hotel decor, old hotel, modern hotel
  HOTEL#COMFORT: quiet hotel, noisy hotel, atmosphere, relaxing, safe
  HOTEL#CLEANLINESS: clean hotel, dirty hotel, spotless, dirty hallways
  HOTEL#QUALITY: well maintained, run down, standard, luxury
  HOTEL#MISCELLANEOUS: other guests, hotel policy, pets, good for families
  SERVICE#GENERAL: service, staff, front desk, concierge, manager, friendly, rude
  LOCATION#GENERAL: location, neighbourhood, walking distance, close to, city centre, metro station
  ROOMS#GENERAL: room, suite, nice room, bad room
  ROOMS#DESIGN_FEATURES: room size, spacious, small room, bathroom, room decor, layout
  ROOMS#CLEANLINESS: clean room, dirty room, clean bathroom, stains, smell
  ROOMS#COMFORT: comfortable room, quiet room, noisy room, sleep
  ROOMS#QUALITY: worn room, shabby, needs renovation
  ROOM_AMENITIES#GENERAL: amenities, television, fridge, toiletries, towels
  ROOM_AMENITIES#DESIGN_FEATURES: furniture, furnishings, large bed, small shower
  ROOM_AMENITIES#COMFORT: comfortable bed, hard mattress, pillows
  ROOM_AMENITIES#QUALITY: broken air conditioning, water pressure, did not work
  FACILITIES#GENERAL: facilities, pool, gym, spa, parking, elevator, internet
  FACILITIES#DESIGN_FEATURES: small pool, terrace, garden, lounge
  FACILITIES#PRICES: parking fee, internet charge, free wifi
  FOOD_DRINKS#QUALITY: breakfast, food, delicious, tasteless, coffee, dinner
  FOOD_DRINKS#PRICES: free breakfast, expensive breakfast, overpriced drinks
  FOOD_DRINKS#STYLE_OPTIONS: breakfast selection, variety of food, limited menu
