// The travel, limits and targets of each type of joint, with the handles that set them.
#pragma once

#include "view/joint_figure.h"

void ed_draw_limits(const ed_easel *easel, const ed_joint *joint);
