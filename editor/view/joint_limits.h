// The travel, limits and targets of each type of joint, with the handles that set them.
#pragma once

#include "view/joint_figure.h"

void ed_draw_limits(const ed_draw_context *drawing, const ed_joint *joint);
