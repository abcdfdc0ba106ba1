#include "object/value.h"

#define RU_PER_RADIAN (32768 / 3.14159265358979323846)
#define RU_PER_DEGREE (65536 / 360.0)

// One `written` is `size` of `base`.
typedef struct spelling {
    const char *written;
    ke_unit base;
    double size;
} spelling;

static const spelling spellings[] = {
    {"UU", KE_UU, 1},
    {"KU", KE_UU, 50},
    {"m", KE_UU, 50},
    {"cm", KE_UU, 0.5},
    {"mm", KE_UU, 0.05},
    {"UU/s", KE_UU_PER_S, 1},
    {"m/s", KE_UU_PER_S, 50},
    {"km/h", KE_UU_PER_S, 50 / 3.6},
    {"UU/s²", KE_UU_PER_S2, 1},
    {"UU/s2", KE_UU_PER_S2, 1},
    {"UU/s^2", KE_UU_PER_S2, 1},
    {"m/s²", KE_UU_PER_S2, 50},
    {"m/s2", KE_UU_PER_S2, 50},
    {"m/s^2", KE_UU_PER_S2, 50},
    {"KU²", KE_KU2, 1},
    {"m2", KE_KU2, 1},
    {"RU", KE_RU, 1},
    {"deg", KE_RU, RU_PER_DEGREE},
    {"°", KE_RU, RU_PER_DEGREE},
    {"rad", KE_RU, RU_PER_RADIAN},
    {"turn", KE_RU, 65536},
    {"turns", KE_RU, 65536},
    {"RU/s", KE_RU_PER_S, 1},
    {"deg/s", KE_RU_PER_S, RU_PER_DEGREE},
    {"°/s", KE_RU_PER_S, RU_PER_DEGREE},
    {"rad/s", KE_RU_PER_S, RU_PER_RADIAN},
    {"rpm", KE_RU_PER_S, 65536 / 60.0},
    {"s", KE_SECONDS, 1},
    {"ms", KE_SECONDS, 0.001},
    {"min", KE_SECONDS, 60},
    {"/s", KE_PER_S, 1},
    {"Hz", KE_PER_S, 1},
    {"kg", KE_KG, 1},
    {"g", KE_KG, 0.001},
    {"t", KE_KG, 1000},
    {"kg/m³", KE_KG_PER_M3, 1},
    {"kg/m3", KE_KG_PER_M3, 1},
    {"N", KE_N, 1},
    {"kN", KE_N, 1000},
    {"N·m", KE_NM, 1},
    {"Nm", KE_NM, 1},
    {"N/m", KE_N_PER_M, 1},
    {"N·m/rad", KE_NM_PER_RAD, 1},
    {"Nm/rad", KE_NM_PER_RAD, 1},
    {"N·s/m", KE_NS_PER_M, 1},
    {"Ns/m", KE_NS_PER_M, 1},
    {"N·m·s/rad", KE_NMS_PER_RAD, 1},
    {"Nms/rad", KE_NMS_PER_RAD, 1},
};

static spelling own_spelling(ke_unit unit) {
    switch (unit) {
    case KE_KU:
        return (spelling){"KU", KE_UU, 50};
    case KE_RAD:
        return (spelling){"rad", KE_RU, RU_PER_RADIAN};
    case KE_RAD_PER_S:
        return (spelling){"rad/s", KE_RU_PER_S, RU_PER_RADIAN};
    case KE_PER_S:
        return (spelling){"1/s", KE_PER_S, 1};
    default:
        for (int i = 0; i < KE_COUNT(spellings); i++) {
            if (spellings[i].base == unit) {
                return spellings[i];
            }
        }
        return (spelling){"", KE_NO_UNIT, 1};
    }
}

const char *ke_unit_text(ke_unit unit) {
    return own_spelling(unit).written;
}

bool ke_convert_unit(double *number, ke_span written, ke_unit unit) {
    spelling own = own_spelling(unit);
    for (int i = 0; i < KE_COUNT(spellings); i++) {
        if (spellings[i].base == own.base && ke_span_is(written, spellings[i].written)) {
            *number *= spellings[i].size / own.size;
            return true;
        }
    }
    return false;
}

void ke_list_units(ke_text *out, ke_unit unit) {
    const char *separator = "";
    for (int i = 0; i < KE_COUNT(spellings); i++) {
        if (spellings[i].base == own_spelling(unit).base) {
            ke_text_printf(out, "%s%s", separator, spellings[i].written);
            separator = ", ";
        }
    }
}
