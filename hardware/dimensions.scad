// Every size, in millimetres. Change the first group to suit what you have; the rest follows from it.
// The origin is the middle of the tray at the baseboard's surface; the post stands behind, towards +y.

camera = "module3"; // [module2, module3, module3_wide]
pi = "full_size"; // [full_size, zero]
// Inside the tray, left to right. For a round tray, give its diameter for both.
tray_width = 200;
// Inside the tray, front to back.
tray_depth = 200;
// The walls' height above the felt.
tray_rim = 30;
tray_wall = 10;
// The felt's height above the baseboard.
tray_floor = 5;
die = 16;
// The side of the square wooden batten that makes the post and the arm.
batten = 20;
// Added to each socket. Raise it if your printer makes holes tight.
fit = 0.4;
// The lens's height above the felt. 0 picks the lowest that works.
lens_height = 0;
button_hole = 16.2;
led_hole = 5.1;
// The opening for the display: [25, 14] for a 0.96 inch one, [32, 18] for 1.3 inch, and [0, 0] for none.
display_window = [25, 14];
// false leaves the panel's face blank, for labels of your own.
engraved = true;
print_bed = 220;

/* [Hidden] */
$fn = 32;

// [name, field of view across, field of view down, the sensor's whole-view mode]
CAMERAS = [["module2", 62.2, 48.8, [1640, 1232]], ["module3", 66, 41, [2304, 1296]],
    ["module3_wide", 102, 67, [2304, 1296]]];
optics = [for (entry = CAMERAS) if (entry[0] == camera) entry][0];
assert(optics != undef, "camera must be module2, module3 or module3_wide");

AIMING_SLACK = 10; // seen beyond the outside of the rim, on every side
ARM_ROOM = 180;    // from the rim up to the lens: a hand shaking five dice
LEAST_DIE_PIXELS = 45;
MARGIN_DICE = 4;   // what the software expects to see beside the felt, in dice
RIBBON = 500;

function view(angle, distance) = 2 * distance * tan(angle / 2);
function with_rim_and_slack(size) = size + 2 * (tray_wall + AIMING_SLACK);
function distance_to_see(size, angle) = with_rim_and_slack(size) / view(angle, 1);
// The same as picture_size in device/cameras/pi.py.
function picture_size(mode, dice_across) = let (
    shape = mode[0] / mode[1],
    usual = round(sqrt(1000000 * shape) / 64),
    needed = ceil(LEAST_DIE_PIXELS * (dice_across + MARGIN_DICE) * shape / 64),
    width = min(max(usual, needed), floor(mode[0] / 64)) * 64
) [width, round(width / shape / 2) * 2];

lens = lens_height > 0 ? lens_height
    : ceil(tray_rim + max(distance_to_see(tray_width, optics[1]), distance_to_see(tray_depth, optics[2]), ARM_ROOM));
seen_depth = view(optics[2], lens - die);
// The setting camera.tray_mm. It is more than the tray where a raised lens or small dice leave a wider margin.
tray_mm = ceil(max(tray_depth, seen_depth + 1 - MARGIN_DICE * die));
picture = picture_size(optics[3], tray_mm / die);
die_pixels = die * picture[1] / seen_depth;

wall = 4;
socket = batten + fit;
sleeve = socket + 2 * wall;
wood_screw = 3.8;
standoff = 5;
camera_thickness = 10;  // from the back of its board to the front of its lens
foot_size = [90, 70, 6];
foot_height = 55;
elbow_height = 60;
elbow_reach = 50;
head_length = 32;
head_width = max(sleeve, 27);
lens_drop = sleeve / 2 + standoff + camera_thickness;  // from the arm's centre line
hood_skin = 1.6;
phone_shelf = [80, 85, 4];
phone_lens = [35, 25];  // from the lens to the shelf's end, and to the rail behind the phone
webcam_plate = [40, 5, 70];
pi_plate = [70, 4, 62];
cover_size = [116, 44, 86];
cover_collar = 20;
light_size = [180, 20, 12];
crossbar_y = head_length / 2 + sleeve / 2 + 6;
// A die's top mirrors a light into the lens when it lies half way between them, so that place is kept off the felt.
light_x = tray_width + light_size[1] / 2 + 20;
crossbar_length = 2 * light_x + light_size[1];
panel_size = [196, 64, 30];

// The picture's edge where it meets the baseboard. The post and the panel's lights stay beyond it.
picture_edge = view(optics[2], lens + tray_floor) / 2;
tray_edge = tray_depth / 2 + tray_wall;
post_y = ceil(max(tray_edge + foot_size[1] / 2 + 2, picture_edge + sleeve / 2));
panel_y = -ceil(max(tray_edge + 8, picture_edge) + panel_size[1] / 2);
arm_z = tray_floor + lens + lens_drop;
pi_z = max(foot_height + pi_plate[2] / 2 + 30, arm_z - (tray_depth > 250 ? 120 : 140));
post_length = ceil(arm_z + sleeve / 2 + 20 - foot_size[2]);  // 20 spare, for raising the camera
arm_length = ceil(post_y - sleeve / 2 + head_length / 2 + 15);  // 15 spare, for centring it
board_front = panel_y - panel_size[1] / 2 - 5;
board_size = [max(tray_width + 2 * tray_wall, panel_size[0]) + 20, post_y + foot_size[1] / 2 + 5 - board_front, 12];

assert(view(optics[1], lens - tray_rim) >= with_rim_and_slack(tray_width)
    && view(optics[2], lens - tray_rim) >= with_rim_and_slack(tray_depth),
    "The camera does not see the whole tray and its rim with 10 mm to spare: raise lens_height");
assert(lens - tray_rim >= ARM_ROOM, "There is no room to throw: raise lens_height");
assert(die_pixels >= LEAST_DIE_PIXELS, "The dice are too small in the picture: use a smaller tray or larger dice");
assert(tray_mm <= 400, "The camera sees more than the setting tray_mm allows: use a smaller tray or lower the lens");
assert(crossbar_y + sleeve / 2 <= post_y - sleeve / 2 - elbow_reach, "The lights' cross does not fit on the arm");
assert(pi_z + pi_plate[2] / 2 + cover_collar <= arm_z + sleeve / 2 - elbow_height, "The cover does not fit under the elbow");
// 170 takes it round the end of the arm, and into the sockets.
assert(post_y + arm_z - pi_z + 170 <= RIBBON, "The camera's ribbon cable does not reach the Pi");
assert(max(concat(panel_size, foot_size, pi_plate, cover_size, light_size, [sleeve + elbow_reach])) <= print_bed, "A part is larger than the print bed");

echo(str("lens ", lens, " mm above the felt, post ", post_length, " mm, arm ", arm_length, " mm, crossbar ",
    crossbar_length, " mm, baseboard ", board_size[0], " x ", board_size[1], " mm"));
echo(str("set tray_mm = ", tray_mm, " and die_mm = ", die, ": picture ", picture[0], " x ", picture[1], ", dice ",
    round(die_pixels), " px"));
