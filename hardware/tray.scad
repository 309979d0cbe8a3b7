// The camera stand and the button panel. Sizes are in dimensions.scad.
// Each part comes out lying as it should be printed, and needs no supports.
include <dimensions.scad>

part = "assembly"; // [assembly, all_parts, holders, foot, elbow, head, hood, phone_holder, webcam_holder, pi_mount, cover, cross, light_mount, panel]

module box(size, z = 0) translate([-size[0] / 2, -size[1] / 2, z]) cube(size);
module cross_hole(length = sleeve + 2) rotate([0, 90, 0]) cylinder(d = wood_screw, h = length, center = true);

// Screws to the baseboard and holds the post.
module foot() difference() {
    union() {
        box(foot_size);
        box([sleeve, sleeve, foot_height]);
        for (rib = [[foot_size[0], wall], [wall, foot_size[1]]]) hull() {
            box([rib[0], rib[1], foot_size[2]]);
            box([min(rib[0], sleeve), min(rib[1], sleeve), foot_height - 16]);
        }
    }
    box([socket, socket, foot_height], z = foot_size[2]);
    translate([0, 0, foot_height - 8]) cross_hole();
    for (x = [-1, 1], y = [-1, 1]) translate([x * (foot_size[0] / 2 - 10), y * (foot_size[1] / 2 - 10), -1])
        cylinder(d = wood_screw, h = foot_size[2] + 2);
}

// Slides on the post and holds the arm. Its origin is where their centre lines cross.
module elbow() difference() {
    union() {
        box([sleeve, sleeve, elbow_height], z = sleeve / 2 - elbow_height);
        translate([0, -elbow_reach / 2, 0]) box([sleeve, sleeve + elbow_reach, sleeve], z = -sleeve / 2);
        hull() {
            translate([0, -elbow_reach / 4, 0]) box([sleeve, sleeve + elbow_reach / 2, 1], z = -sleeve / 2);
            box([sleeve, sleeve, 1], z = sleeve / 2 - elbow_height);
        }
    }
    cube([socket, socket, 2 * elbow_height], center = true);
    translate([0, -sleeve / 2 - elbow_reach, 0]) cube([socket, 2 * elbow_reach, socket], center = true);
    for (place = [[0, 0, 0], [0, 0, sleeve / 2 - elbow_height + 10], [0, -elbow_reach + 2, 0]])
        translate(place) cross_hole();
}

// Slides on the arm, with the camera under it: lens down, ribbon towards the players.
// The ribbon leaves at the bottom of the picture, so this way round the players see it upright.
module head() {
    holes = [for (x = [-10.5, 10.5], y = [0, 12.5]) [x, y, -sleeve / 2 - standoff]];
    difference() {
        union() {
            cube([head_width, head_length, sleeve], center = true);
            for (hole = holes) translate(hole) cylinder(d = 4.4, h = standoff + 1);
        }
        cube([socket, head_length + 2, socket], center = true);
        cross_hole();
        for (hole = holes) translate(hole - [0, 0, 1]) cylinder(d = 1.7, h = standoff + 3);
    }
}

// Pushes up over the camera and the head, whose origin and screws it shares. It keeps fingers and dice off the board.
module hood() {
    inside = [head_width + fit, head_length + fit];
    outside = inside + [2, 2] * hood_skin;
    floor_z = -lens_drop - 3;
    bottom = floor_z - hood_skin;
    difference() {
        box(concat(outside, 6 - bottom), z = bottom);
        box(concat(inside, 99), z = floor_z);
        box([inside[0], 99, 99], z = -sleeve / 2 - fit);
        // The ribbon's way out.
        translate([0, -inside[1] / 2, 0]) box([20, 10, 99], z = -sleeve / 2 - standoff - 3);
        // 12 is the lens's own width.
        box([for (angle = [optics[1], optics[2]]) 12 + view(angle, -lens_drop - bottom), 99], z = bottom - 1);
        cross_hole(99);
    }
}

// Goes on the end of the arm in place of the head. The phone lies on the shelf, screen up and against the rail,
// with its cameras past the shelf's left end. The origin is on the arm's centre line, over the lens.
module phone_holder() {
    rail_y = phone_lens[1];
    right = phone_lens[0] + phone_shelf[0];
    length = 28;
    translate([0, 0, -sleeve / 2]) difference() {
        union() {
            translate([0, rail_y + length / 2, 0]) box([sleeve, length, sleeve]);
            translate([0, rail_y, 0]) cube([right, wall, 14]);
            translate([phone_lens[0], rail_y - phone_shelf[1], 0]) cube(phone_shelf + [0, 1, 0]);
            // A web behind the rail takes the phone's weight to the sleeve.
            linear_extrude(phone_shelf[2]) polygon([[0, rail_y], [right, rail_y], [right, rail_y + wall], [0, rail_y + length]]);
        }
        translate([0, rail_y + wall + length / 2, 0]) box([socket, length, socket], z = wall);
        translate([0, rail_y + wall + 12, sleeve / 2]) cross_hole();
        // Notches for two rubber bands.
        for (x = [phone_lens[0] + 15, right - 15]) {
            translate([x, rail_y - phone_shelf[1], 0]) box([6, 8, 99], z = -1);
            translate([x, rail_y, 0]) box([6, 10, 9], z = 11);
        }
    }
}

// Slides on the arm in place of the head, plate towards the players. A webcam's tripod socket is screwed to the back
// of the plate, so that it hangs under the arm and looks down. The origin is on the arm's centre line, at the front.
module webcam_holder() difference() {
    union() {
        translate([0, head_length / 2, 0]) cube([sleeve, head_length, sleeve], center = true);
        translate([0, webcam_plate[1] / 2, 0]) box(webcam_plate + [0, 0, sleeve], z = -sleeve / 2 - webcam_plate[2]);
    }
    cube([socket, 3 * head_length, socket], center = true);
    translate([0, head_length / 2, 0]) cross_hole();
    // A slot for a 1/4 inch screw.
    hull() for (drop = [20, webcam_plate[2] - 10])
        translate([0, 0, -sleeve / 2 - drop]) rotate([90, 0, 0]) cylinder(d = 6.8, h = 20, center = true);
}

// Slides on the post. A Pi 4 or 5 has holes 58 x 49 apart, and a Zero 58 x 23.
module pi_mount() {
    face = sleeve / 2;
    holes = [for (x = [-29, 29], z = [pi == "zero" ? 1.5 : -24.5, 24.5]) [x, face, z]];
    difference() {
        union() {
            cube([sleeve, sleeve, pi_plate[2]], center = true);
            translate([0, face - pi_plate[1] / 2, 0]) cube(pi_plate, center = true);
            // Tapered, so that they print sideways without support.
            for (hole = holes) translate(hole) rotate([-90, 0, 0]) cylinder(d1 = 11, d2 = 5, h = 3);
        }
        cube([socket, socket, pi_plate[2] + 2], center = true);
        cross_hole();
        for (hole = holes) translate(hole) rotate([-90, 0, 0]) cylinder(d = 2.2, h = 12, center = true);
    }
}

// Slides on the post and rests on the Pi mount, whose origin it shares. Open below, for air and the panel's wires.
module cover() {
    skin = 2;
    top = pi_plate[2] / 2 + cover_collar;
    back = sleeve / 2 - wall;
    difference() {
        union() {
            box([sleeve, sleeve, cover_collar], z = top - cover_collar);
            translate([0, back + wall / 2, 0]) box([cover_size[0], wall, cover_collar], z = top - cover_collar);
            translate([0, back + cover_size[1] / 2, 0]) difference() {
                box(cover_size, z = top - cover_size[2]);
                translate([0, -skin, 0]) box(cover_size - [2 * skin, 0, 0], z = top - cover_size[2] - skin);
            }
        }
        box([socket, socket, 3 * top]);
        translate([0, -3, top - cover_collar / 2]) cross_hole();
        // For the ribbon and the power plug.
        translate([0, sleeve / 2 + 13, 0]) box([84, 22, 3 * top]);
        // For USB and network plugs, on either side.
        translate([0, sleeve / 2 + 9, 0]) box([cover_size[0] + 2, 30, 2 * top], z = pi_plate[2] / 2 - 2 * top);
        for (x = [-40 : 8 : 40]) translate([x, back + cover_size[1], 0]) box([3, 3 * skin, 40], z = -20);
    }
}

// Slides on the arm, and holds the lights' crossbar under it, where it leaves the ribbon's way clear.
module cross() difference() {
    box([sleeve, sleeve, 2 * sleeve - wall], z = wall - 1.5 * sleeve);
    for (place = [[0, 0], [wall - sleeve, 90]]) translate([0, 0, place[0]]) rotate(place[1]) {
        cube([socket, sleeve + 2, socket], center = true);
        cross_hole();
    }
}

// One goes on each end of the crossbar. An LED strip slides into the bar, and shines through its thin floor,
// so print it in white.
module light_mount() {
    floor_z = -sleeve / 2 - light_size[2];
    diffuser = 0.6;
    difference() {
        union() {
            translate([0, 0, -0.5]) cube([sleeve, light_size[1], sleeve + 1], center = true);
            box(light_size, z = floor_z);
        }
        cube([socket, light_size[1] + 2, socket], center = true);
        cross_hole();
        box(light_size + [2, -4, -2 - diffuser], z = floor_z + diffuser);
    }
}

LIGHTS = [["SHIP", "gold"], ["CAPT", "gold"], ["CREW", "gold"], ["MATE", "gold"], ["1", "orange"], ["2", "orange"],
    ["3", "orange"], ["STAND", "lime"], ["ATTN", "red"]];
BUTTONS = [["UNDO", -64, -51, "left"], ["STAND", 64, 51, "right"]];
BUTTON_Y = -14;
DISPLAY_Y = -11;
BUZZER = [-86, -6];
ENGRAVING = 0.6;
function light_place(index) = [(index - 4) * 20, 19, 0];

module lettering(words, size, align = "center")
    text(words, size, "Liberation Sans:style=Bold", halign = align, valign = "center", $fn = 8);

module labels(z) translate([0, 0, z]) linear_extrude(ENGRAVING + 0.1) {
    for (index = [0 : len(LIGHTS) - 1]) translate(light_place(index) - [0, 9, 0]) lettering(LIGHTS[index][0], 3.6);
    for (button = BUTTONS) translate([button[2], BUTTON_Y]) lettering(button[0], 5.5, button[3]);
}

// An open-bottomed box that screws to the baseboard through its corners.
module panel(engraved = engraved) {
    skin = 2.4;
    corners = [for (x = [-1, 1], y = [-1, 1]) [x * (panel_size[0] / 2 - 5), y * (panel_size[1] / 2 - 5), 0]];
    difference() {
        hull() for (corner = corners) translate(corner) cylinder(r = 5, h = panel_size[2]);
        translate([0, 0, -skin]) linear_extrude(panel_size[2]) difference() {
            square([panel_size[0] - 2 * skin, panel_size[1] - 2 * skin], center = true);
            for (corner = corners) translate(corner) square(10, center = true);
        }
        for (corner = corners) translate(corner) cylinder(d = wood_screw, h = 99, center = true);
        for (index = [0 : len(LIGHTS) - 1]) translate(light_place(index)) cylinder(d = led_hole, h = 99, $fn = 20);
        for (button = BUTTONS) translate([button[1], BUTTON_Y, 0]) cylinder(d = button_hole, h = 99);
        if (engraved) labels(panel_size[2] - ENGRAVING);
        // The buzzer is glued behind these.
        for (x = [-4, 0, 4]) translate(BUZZER + [x, 0]) cylinder(d = 2, h = 99, $fn = 12);
        translate([0, DISPLAY_Y, 0]) box(concat(display_window, 99));
        // The way out for the wires.
        translate([panel_size[0] / 2 - 24, panel_size[1] / 2, 0]) cube([20, 10, 12], center = true);
    }
}

module printable(name) {
    if (name == "foot") foot();
    else if (name == "elbow") translate([0, 0, sleeve / 2]) rotate([0, 90, 0]) elbow();
    else if (name == "head") translate([0, 0, sleeve / 2]) rotate([180, 0, 0]) head();
    else if (name == "hood") translate([0, 0, lens_drop + 3 + hood_skin]) hood();
    else if (name == "phone_holder") translate([0, 0, sleeve / 2]) phone_holder();
    else if (name == "webcam_holder") rotate([90, 0, 0]) webcam_holder();
    else if (name == "cross") translate([0, 0, sleeve / 2]) rotate([90, 0, 0]) cross();
    else if (name == "pi_mount") translate([0, 0, pi_plate[2] / 2]) pi_mount();
    else if (name == "cover") translate([0, 0, pi_plate[2] / 2 + cover_collar]) rotate([0, 180, 0]) cover();
    else if (name == "light_mount") translate([0, 0, sleeve / 2 + light_size[2]]) light_mount();
    else if (name == "panel") translate([0, 0, panel_size[2]]) rotate([180, 0, 0]) panel();
    else assert(false, "part must be one of those listed at the top of tray.scad");
}

module all_parts() color("steelblue") for (entry = [["foot", -70, 0], ["elbow", 35, 25], ["head", 85, -15],
    ["pi_mount", 85, 60], ["panel", 0, -85], ["cover", -50, 70], ["light_mount", 0, -145], ["hood", 150, -15],
    ["cross", 150, 40], ["phone_holder", 125, -95], ["webcam_holder", 210, -15]])
    translate([entry[1], entry[2], 0]) render() printable(entry[0]);

module camera_module() {
    color("green") translate([0, 2.5, 0]) box([25, 24, 1], z = -sleeve / 2 - standoff - 1);
    color("black") translate([0, 0, -lens_drop]) cylinder(d = 9, h = camera_thickness - 1);
}

// The three ways to hold a camera, each on the end of an arm. The hood is drawn lowered.
module holders() {
    module arm(end) color("burlywood") translate([-batten / 2, end, -batten / 2]) cube([batten, 110 - end, batten]);
    translate([-100, 0, 0]) {
        arm(-31);
        camera_module();
        color("steelblue") { render() head(); translate([0, 0, -45]) render() hood(); }
    }
    arm(phone_lens[1] + wall);
    color("steelblue") render() phone_holder();
    translate([-20, phone_lens[1] - 74, phone_shelf[2] - sleeve / 2]) {
        color("dimgray") cube([155, 74, 9]);
        color("black") translate([20, 54, -2]) cylinder(d = 14, h = 2);
    }
    translate([220, 0, 0]) {
        arm(-56);
        color("steelblue") translate([0, -50, 0]) render() webcam_holder();
        color("dimgray") translate([0, 0, -sleeve / 2 - 70]) {
            box([85, 30, 28]);
            translate([0, -30, 0]) box([30, 30, 45], z = 10);
        }
        color("black") translate([0, 0, -sleeve / 2 - 73]) cylinder(d = 18, h = 3);
    }
}

module dice_tray() {
    color("saddlebrown") render() difference() {
        box([tray_width + 2 * tray_wall, tray_depth + 2 * tray_wall, tray_floor + tray_rim]);
        box([tray_width, tray_depth, 99], z = tray_floor - 1);
    }
    color("darkgreen") box([tray_width, tray_depth, 1], z = tray_floor - 1);
    color("white") for (place = [[-40, 20, 10], [5, 45, 40], [30, -10, 70], [-15, -20, 25], [55, 35, 5]])
        translate([place[0], place[1], 0]) rotate(place[2]) box([die, die, die], z = tray_floor);
}

// The edges of what the camera sees, down to the rim.
module sight_lines() color("red") {
    reach = [view(optics[1], lens - tray_rim) / 2, view(optics[2], lens - tray_rim) / 2];
    corners = [for (c = [[-1, -1], [1, -1], [1, 1], [-1, 1]]) [c[0] * reach[0], c[1] * reach[1], tray_floor + tray_rim]];
    for (index = [0 : 3], end = [[0, 0, tray_floor + lens], corners[(index + 1) % 4]])
        hull() for (point = [corners[index], end]) translate(point) cube(0.7, center = true);
}

module assembly() {
    crossbar_z = arm_z + wall - sleeve;
    color("wheat") translate([0, board_front + board_size[1] / 2, 0]) box(board_size, z = -board_size[2]);
    dice_tray();
    color("burlywood") {
        translate([0, post_y, 0]) box([batten, batten, post_length], z = foot_size[2]);
        translate([0, post_y - sleeve / 2 - arm_length / 2, arm_z]) cube([batten, arm_length, batten], center = true);
        translate([0, crossbar_y, crossbar_z]) cube([crossbar_length, batten, batten], center = true);
    }
    color("steelblue") {
        translate([0, post_y, 0]) render() foot();
        translate([0, post_y, arm_z]) render() elbow();
        translate([0, post_y, pi_z]) render() pi_mount();
        translate([0, post_y, pi_z]) render() cover();
        translate([0, 0, arm_z]) render() head();
        translate([0, 0, arm_z]) render() hood();
        translate([0, crossbar_y, arm_z]) render() cross();
        translate([0, panel_y, 0]) render() panel(engraved = false);
    }
    color("white") for (x = [-light_x, light_x]) translate([x, crossbar_y, crossbar_z]) rotate(90) render() light_mount();
    color("green") translate([10, post_y + sleeve / 2 + 4, pi_z]) cube([85, 1.6, 56], center = true);
    translate([0, 0, arm_z]) camera_module();
    translate([0, panel_y, panel_size[2]]) {
        for (index = [0 : len(LIGHTS) - 1]) color(LIGHTS[index][1]) translate(light_place(index)) sphere(d = 6);
        for (button = BUTTONS) color("silver") translate([button[1], BUTTON_Y, 0]) cylinder(d = 18, h = 3);
        color("black") translate([0, DISPLAY_Y, 0]) box(concat(display_window, 1), z = -2);
        color("white") labels(-ENGRAVING);
    }
    sight_lines();
}

if (part == "assembly") assembly();
else if (part == "all_parts") all_parts();
else if (part == "holders") holders();
else printable(part);
