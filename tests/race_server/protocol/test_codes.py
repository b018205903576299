import hashlib

import pytest

from race_server.protocol.codes import code_from, normalise_code


def test_codes_use_no_look_alikes_and_survive_being_typed():
    codes = [code_from(hashlib.sha256(bytes([number])).digest()) for number in range(256)]
    assert len(set(codes)) == 256 and not set("".join(codes)) & set("0O1ILU")
    assert [normalise_code(f" {code.lower()}\n") for code in codes] == codes


@pytest.mark.parametrize("text", ["", "K7QM3", "K7QM3XX", "K7{M3X", "K0QM3X", "K7 M3X"])
def test_other_text_is_no_code(text):
    with pytest.raises(ValueError, match="is not a code"):
        normalise_code(text)
